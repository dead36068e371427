#include "app/questions/sweep/study.h"

#include <string.h>

#include "app/prepare/site/site.h"
#include "app/prepare/site/site_files.h"
#include "app/scenario/policy_names.h"
#include "base/spec.h"
#include "base/units.h"

void bl_study_free(bl_study *study)
{
    for (size_t a = 0; a < study->axes.count; a++) {
        bl_axis *axis = &study->axes.items[a];
        for (size_t l = 0; l < axis->levels.count; l++) {
            free(axis->levels.items[l].label);
            free(axis->levels.items[l].written);
            free(axis->levels.items[l].caption);
            bl_scenario_free(&axis->levels.items[l].settings);
        }
        free(axis->levels.items);
        free(axis->name);
        free(axis->title);
    }
    free(study->axes.items);
    free(study->description);
    free(study->goal);
    bl_scenario_free(&study->base);
    bl_notes_free(&study->notes);
    *study = (bl_study){0};
}

bl_axis *bl_study_add_axis(bl_study *study, const char *name, bl_error *error)
{
    if (!bl_vec_push(&study->axes, (bl_axis){.baseline = BL_NO_CELL}, error))
        return NULL;
    bl_axis *axis = &study->axes.items[study->axes.count - 1];
    return (axis->name = bl_strdup(name, error)) ? axis : NULL;
}

bl_level *bl_axis_add_level(bl_axis *axis, const char *label, bl_error *error)
{
    for (size_t l = 0; l < axis->levels.count; l++)
        if (strcmp(axis->levels.items[l].label, label) == 0) {
            bl_error_set(error, "'%.80s' is given twice", label);
            return NULL;
        }
    if (!bl_vec_push(&axis->levels, (bl_level){0}, error))
        return NULL;
    bl_level *level = &axis->levels.items[axis->levels.count - 1];
    return (level->label = bl_strdup(label, error)) ? level : NULL;
}

static size_t stride_of(const bl_study *study, size_t axis)
{
    size_t stride = 1;
    for (size_t later = axis + 1; later < study->axes.count; later++)
        stride *= study->axes.items[later].levels.count;
    return stride;
}

size_t bl_study_level(const bl_study *study, size_t cell, size_t axis)
{
    return cell / stride_of(study, axis) % study->axes.items[axis].levels.count;
}

size_t bl_study_moved(const bl_study *study, size_t cell, size_t axis, size_t level)
{
    return cell + stride_of(study, axis) * level -
           stride_of(study, axis) * bl_study_level(study, cell, axis);
}

size_t bl_study_baseline(const bl_study *study, size_t cell)
{
    bool has_one = false;
    for (size_t a = 0; a < study->axes.count; a++) {
        size_t fixed = study->axes.items[a].baseline;
        has_one |= fixed != BL_NO_CELL;
        cell = fixed != BL_NO_CELL ? bl_study_moved(study, cell, a, fixed) : cell;
    }
    return has_one ? cell : BL_NO_CELL;
}

static const bl_level *level_of(const bl_study *study, size_t cell, size_t axis)
{
    return &study->axes.items[axis].levels.items[bl_study_level(study, cell, axis)];
}

static bool settle_policy(bl_scenario *scenario, bl_error *error)
{
    if (bl_scenario_count(scenario, "policy") > 1)
        return bl_fail(error, "a run has one policy; make the policies an axis of their own");
    return bl_default_to_site_policy(scenario, error);
}

/* Sets applied[a], if there is such an array, unless axis a is a parameter that the cell lacks. */
static bool cell_scenario(const bl_study *study, size_t cell, bl_scenario *scenario, bool *applied,
                          bl_error *error)
{
    *scenario = (bl_scenario){0};
    bool ok = bl_scenario_override(scenario, &study->base, error);
    for (size_t a = 0; ok && a < study->axes.count; a++)
        ok = bl_scenario_override(scenario, &level_of(study, cell, a)->settings, error);
    ok = ok && settle_policy(scenario, error);
    for (size_t a = 0; ok && a < study->axes.count; a++) {
        bool took = true;
        bl_knob knob = study->axes.items[a].knob;
        ok = !knob.parameter ||
             bl_knob_turn(knob, level_of(study, cell, a)->label, scenario, &took, error);
        if (applied)
            applied[a] |= took;
    }
    return ok;
}

bool bl_study_scenario(const bl_study *study, size_t run, bl_scenario *scenario, bl_error *error)
{
    size_t replication = run % study->replications;
    if (!cell_scenario(study, run / study->replications, scenario, NULL, error))
        return false;
    bl_options options = bl_scenario_options(scenario);
    if (!bl_scenario_set(scenario, "seed",
                         bl_labelf("%lld", (long long)options.seed + (long long)replication).text,
                         error))
        return false;
    /* Of time windows, each replication takes its own. */
    const bl_option *resample = bl_option_find("resample", ~0U, error);
    bool applied;
    return study->replications == 1 ||
           (bl_knob_turn((bl_knob){resample, "count"}, bl_labelf("%zu", study->replications).text,
                         scenario, &applied, error) &&
            bl_knob_turn((bl_knob){resample, "index"}, bl_labelf("%zu", replication + 1).text,
                         scenario, &applied, error));
}

/* A machine that cannot be built should stop the study now, not fail its runs later. */
static bool check_machine(bl_scenario *scenario, bl_error *error)
{
    bl_site site;
    bool ok = bl_site_init_without_log(&site, scenario, error);
    bl_site_free(&site);
    return ok;
}

static bool check_cells(const bl_study *study, bl_error *error)
{
    bool *applied = bl_alloc(study->axes.count, sizeof *applied, error), ok = applied != NULL;
    for (size_t cell = 0; ok && cell < study->cells; cell++) {
        bl_scenario scenario;
        ok = cell_scenario(study, cell, &scenario, applied, error) &&
             check_machine(&scenario, error);
        bl_scenario_free(&scenario);
    }
    for (size_t a = 0; ok && a < study->axes.count; a++)
        if (!applied[a]) {
            /* Applying it once more leaves the reason in `error`. */
            bl_scenario scenario;
            if (cell_scenario(study, 0, &scenario, NULL, error))
                bl_knob_turn(study->axes.items[a].knob, "", &scenario, &applied[a], error);
            bl_scenario_free(&scenario);
            ok = bl_fail_in(error, "vary: %s", study->axes.items[a].name);
        }
    free(applied);
    return ok;
}

static bool add_policy_axis(bl_study *study, bl_error *error)
{
    bl_axis *axis = bl_study_add_axis(study, "policy", error);
    const char *policy;
    for (size_t n = 0; axis && (policy = bl_scenario_value(&study->base, "policy", n)); n++) {
        bl_level *level = bl_axis_add_level(axis, policy, error);
        if (!level || !bl_scenario_set(&level->settings, "policy", policy, error))
            return bl_fail_in(error, "policy");
    }
    return axis != NULL;
}

/* The first of `settings` that a level of the axis replaces, or NULL. */
static const bl_setting *find_replaced(const bl_axis *axis, const bl_scenario *settings)
{
    for (size_t l = 0; l < axis->levels.count; l++) {
        const bl_scenario *later = &axis->levels.items[l].settings;
        for (size_t i = 0; i < later->count; i++)
            for (size_t s = 0; s < settings->count; s++)
                if (bl_setting_replaces(&later->items[i], &settings->items[s]))
                    return &settings->items[s];
    }
    return NULL;
}

static bool note_clashes(bl_study *study, const bl_axis *earlier, const bl_axis *later,
                         bl_error *error)
{
    for (size_t l = 0; l < earlier->levels.count; l++) {
        const bl_setting *lost = find_replaced(later, &earlier->levels.items[l].settings);
        if (lost)
            return bl_note(&study->notes, error,
                           "The axes %.60s and %.60s both set %s. Where they meet, %.60s decides.",
                           earlier->name, later->name, lost->option->param.name, later->name);
    }
    return true;
}

/* A level that is named only by its policy takes that policy's label, if it has one. */
static bool take_labels(bl_axis *axis, bl_error *error)
{
    bl_scenario policies = {0};
    bool ok = true;
    for (size_t l = 0; ok && l < axis->levels.count; l++) {
        bl_level *level = &axis->levels.items[l];
        const char *policy = bl_scenario_value(&level->settings, "policy", 0);
        if (!policy || level->is_named)
            continue;
        bl_spec spec = {0};
        ok = bl_scenario_set(&policies, "policy", policy, error) &&
             bl_parse_any_policy(&spec, policy, error);
        if (ok && spec.label) {
            level->written = level->label;
            level->label = spec.label;
            spec.label = NULL;
        }
        bl_spec_free(&spec);
    }
    ok = ok && bl_require_distinct_labels(&policies, error);
    bl_scenario_free(&policies);
    return ok;
}

bool bl_study_finish(bl_study *study, bl_error *error)
{
    bool varies_policy = false;
    for (size_t a = 0; a < study->axes.count; a++)
        varies_policy |= strcmp(study->axes.items[a].name, "policy") == 0;
    if (!varies_policy && bl_scenario_count(&study->base, "policy") > 1 &&
        !add_policy_axis(study, error))
        return false;
    for (size_t a = 0; a < study->axes.count; a++)
        if (!take_labels(&study->axes.items[a], error))
            return false;
    double cells = 1;
    for (size_t a = 0; a < study->axes.count; a++)
        cells *= (double)study->axes.items[a].levels.count;
    if (cells * (double)study->replications > BL_RUNS_MAX)
        return bl_fail(error,
                       "that makes %s runs, and the limit is %s; vary less or replicate less",
                       bl_human_count(cells * (double)study->replications).text,
                       bl_human_count(BL_RUNS_MAX).text);
    study->cells = (size_t)cells;
    for (size_t later = 1; later < study->axes.count; later++)
        for (size_t a = 0; a < later; a++)
            if (!note_clashes(study, &study->axes.items[a], &study->axes.items[later], error))
                return false;
    return check_cells(study, error);
}

bool bl_study_of_policies(bl_study *study, const bl_scenario *scenario, size_t replications,
                          bl_error *error)
{
    *study = (bl_study){.replications = replications};
    if (!bl_scenario_override(&study->base, scenario, error) || !add_policy_axis(study, error))
        return false;
    study->axes.items[0].baseline = 0;
    return bl_study_finish(study, error);
}
