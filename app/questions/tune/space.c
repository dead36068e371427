#include "app/questions/tune/space.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/prepare/knob_value.h"
#include "app/prepare/site/site_files.h"
#include "policies/policies.h"

enum {
    ALL_CHECKED_UP_TO = 50, /* values of an axis; of more, only the ends are checked */
    FEW_WHOLE_VALUES = 3
};

bl_tuning_point bl_present_point(void)
{
    bl_tuning_point point;
    for (size_t a = 0; a < BL_AXES_MAX; a++)
        point.at[a] = BL_AS_NOW;
    return point;
}

bool bl_same_point(const bl_tuning_point *a, const bl_tuning_point *b)
{
    return memcmp(a->at, b->at, sizeof a->at) == 0;
}

size_t bl_point_changes(const bl_tuning_point *point)
{
    size_t changes = 0;
    for (size_t a = 0; a < BL_AXES_MAX; a++)
        changes += point->at[a] != BL_AS_NOW;
    return changes;
}

/* A search along such an axis would only find the kindest way to measure. */
static bool check_is_fair(const bl_tuning_axis *axis, bl_error *error)
{
    const bl_option *option = axis->knob.option;
    if (axis->knob.parameter && strcmp(option->param.name, "machine-set") == 0 &&
        g_str_has_suffix(axis->name, ".price"))
        return bl_fail(error,
                       "--vary %.100s: a price is not the buyer's to choose; give it with "
                       "--machine-set",
                       axis->name);
    bool selects = option->group == BL_OPTIONS_LOG
                       ? strcmp(option->param.name, "generator") != 0
                       : bl_is_one_of(option->param.name, BL_CHOICES("warmup", "cooldown"));
    return !selects ||
           bl_fail(error,
                   "--vary %.100s would change which jobs are measured, so the easiest would "
                   "win; give it one value, or compare its values with `batchlab sweep`",
                   axis->name);
}

bool bl_space_add(bl_space *space, const char *text, bl_error *error)
{
    if (space->count == BL_AXES_MAX)
        return bl_fail(error, "give --vary at most %d times", BL_AXES_MAX);
    bl_tuning_axis *added = &space->axes[space->count++];
    if (!bl_tuning_axis_parse(added, text, error) || !check_is_fair(added, error))
        return false;
    for (const bl_tuning_axis *axis = space->axes; axis < added; axis++)
        if (strcasecmp(axis->name, added->name) == 0)
            return bl_fail(error, "--vary %.100s is given twice; give all its values at once",
                           axis->name);
    return true;
}

void bl_space_free(bl_space *space)
{
    for (size_t a = 0; a < space->count; a++)
        bl_tuning_axis_free(&space->axes[a]);
    bl_names_free(&space->priced);
    free(space->costs.items);
    *space = (bl_space){0};
}

static bool names_parameter_of(const bl_space *space, const char *policy)
{
    bl_error unused;
    const bl_param *params = bl_catalog_find(&bl_policy_catalog, policy, &unused)->params;
    for (const bl_tuning_axis *axis = space->axes; axis < space->axes + space->count; axis++)
        if (axis->knob.option->catalog == &bl_policy_catalog && axis->knob.parameter &&
            bl_param_find(params, axis->knob.parameter, "parameter", &unused))
            return true;
    return false;
}

bool bl_space_choose_policy(const bl_space *space, bl_scenario *scenario, bl_error *error)
{
    for (const bl_site_scheduler *const *each = bl_site_schedulers; *each; each++)
        if (bl_scenario_count(scenario, "policy") == 0 &&
            names_parameter_of(space, (*each)->policy))
            return bl_scenario_set(scenario, "policy", (*each)->policy, error);
    return bl_default_to_site_policy(scenario, error);
}

/* The axis that varies the whole of the option of which this one varies a part, or BL_AXES_MAX. */
static size_t find_whole(const bl_space *space, const bl_tuning_axis *part)
{
    for (size_t a = 0; part->knob.parameter && a < space->count; a++)
        if (space->axes[a].knob.option == part->knob.option && !space->axes[a].knob.parameter)
            return a;
    return BL_AXES_MAX;
}

/* Whole options come first, since they replace their parts. A part that is to stay as it is must
 * then be given again. `applied` is false if some part had nowhere to go. */
static bool make_scenario(const bl_space *space, const bl_tuning_point *point,
                          bl_scenario *scenario, bool applied[BL_AXES_MAX], bl_error *error)
{
    *scenario = (bl_scenario){0};
    bool ok = bl_scenario_override(scenario, space->present, error);
    for (int parts = 0; parts < 2; parts++)
        for (size_t a = 0; ok && a < space->count; a++) {
            const bl_tuning_axis *axis = &space->axes[a];
            size_t whole = find_whole(space, axis);
            bool is_lost = whole < BL_AXES_MAX && point->at[whole] != BL_AS_NOW && axis->present;
            if ((axis->knob.parameter != NULL) == parts && (point->at[a] != BL_AS_NOW || is_lost))
                ok = bl_knob_turn(axis->knob, bl_tuning_axis_value(axis, point->at[a]), scenario,
                                  &applied[a], error);
        }
    return ok;
}

bool bl_space_scenario(const bl_space *space, const bl_tuning_point *point, bl_scenario *scenario,
                       bl_error *error)
{
    bool applied[BL_AXES_MAX];
    return make_scenario(space, point, scenario, applied, error);
}

/* A parameter must suit at least one value of any axis that varies its whole option. */
static bool check_value(const bl_space *space, size_t a, int32_t at, bl_error *error)
{
    size_t whole = find_whole(space, &space->axes[a]);
    int32_t tries = whole < BL_AXES_MAX ? space->axes[whole].count : 0;
    bl_tuning_point point = bl_present_point();
    point.at[a] = at;
    bool applied[BL_AXES_MAX] = {0}, ok = true;
    for (int32_t other = BL_AS_NOW; ok && !applied[a] && other < tries; other++) {
        if (other != BL_AS_NOW)
            point.at[whole] = bl_coordinate(&space->axes[whole], other);
        bl_scenario scenario;
        bl_site site = {0};
        ok = make_scenario(space, &point, &scenario, applied, error) &&
             (!applied[a] || space->axes[a].knob.option->group != BL_OPTIONS_MACHINE ||
              bl_site_init_without_log(&site, &scenario, error));
        bl_site_free(&site);
        bl_scenario_free(&scenario);
    }
    return ok && applied[a];
}

static bool check_axis(const bl_space *space, size_t a, bl_error *error)
{
    const bl_tuning_axis *axis = &space->axes[a];
    int32_t stride = axis->count > ALL_CHECKED_UP_TO ? axis->count - 1 : 1;
    for (int32_t at = 0; at < axis->count; at += stride)
        if (bl_coordinate(axis, at) != BL_AS_NOW && !check_value(space, a, at, error))
            return bl_fail_in(error, "--vary %.100s=%.100s", axis->name,
                              bl_tuning_axis_value(axis, at));
    return true;
}

/* Someone who writes 0..1 for a fraction hardly means only its ends. A guest's parameter, whose
 * type is not known here, may be one. */
static bool note_coarse(const bl_tuning_axis *axis, const bl_param *param, bl_notes *notes,
                        bl_error *error)
{
    bool may_be_real =
        param && (param->type == BL_PARAM_REAL || strcmp(param->name, BL_ANY_PARAMETER) == 0);
    return !may_be_real || axis->count > FEW_WHOLE_VALUES || axis->count == 1 ||
           !strstr(axis->range, "..") || strchr(axis->range, ':') ||
           bl_note(notes, error,
                   "--vary %.100s=%.100s tries only whole numbers. For those between, write an end "
                   "with a point, as in 0..1.0.",
                   axis->name, axis->range);
}

bool bl_space_settle(bl_space *space, const bl_experiment *present, bl_notes *notes,
                     bl_error *error)
{
    space->present = present->scenario;
    bool ok = true;
    for (bl_tuning_axis *axis = space->axes; ok && axis < space->axes + space->count; axis++) {
        bl_knob_value now;
        ok = bl_find_knob_value(&now, axis->knob, present, error) &&
             bl_tuning_axis_settle(axis, now.text, error) &&
             note_coarse(axis, now.param, notes, error);
        free(now.text);
    }
    for (size_t a = 0; ok && a < space->count; a++)
        ok = check_axis(space, a, error);
    return ok;
}

double bl_space_size(const bl_space *space)
{
    double size = 1;
    for (size_t a = 0; a < space->count; a++)
        size *= space->axes[a].count;
    return size;
}

bl_tuning_point bl_space_nth(const bl_space *space, size_t n)
{
    bl_tuning_point point = bl_present_point();
    for (size_t a = space->count; a-- > 0;) {
        size_t count = (size_t)space->axes[a].count;
        point.at[a] = bl_coordinate(&space->axes[a], (int32_t)(n % count));
        n /= count;
    }
    return point;
}

static bool work_out_price(const bl_space *space, const bl_tuning_point *point, double *cost,
                           bl_error *error)
{
    bl_scenario scenario;
    bl_site site = {0};
    bool is_built = bl_space_scenario(space, point, &scenario, error) &&
                    bl_site_init_without_log(&site, &scenario, error);
    const char *group = site.purchase.unpriced;
    *cost = is_built ? site.purchase.cost : (double)NAN;
    bool ok = !is_built ? !bl_error_is_memory(error)
              : group   ? bl_fail(error,
                                  "cost.purchase: the nodes of %.60s have no price; give their group "
                                    "a \"price\", or --machine-set nodes.%.60s.price=X",
                                  group, group)
                        : true;
    bl_site_free(&site);
    bl_scenario_free(&scenario);
    return ok;
}

bool bl_space_price(bl_space *space, const bl_tuning_point *point, double *cost, bl_error *error)
{
    char text[BL_AXES_MAX * sizeof "10000,"] = "";
    size_t length = 0;
    for (size_t a = 0; a < space->count; a++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%d,", point->at[a]);
    bl_name name = bl_names_find(&space->priced, text);
    if (name)
        *cost = space->costs.items[name - 1];
    return name ||
           (work_out_price(space, point, cost, error) && bl_vec_push(&space->costs, *cost, error) &&
            bl_names_intern(&space->priced, text, length, &name, error));
}

void bl_add_setting(cJSON *parent, const char *key, const char *value)
{
    double number;
    if (value && bl_parse_real(value, &number, &(bl_error){""}))
        bl_json_add_number(parent, key, number);
    else
        bl_json_add_text(parent, key, value);
}

void bl_point_to_json(const bl_space *space, const bl_tuning_point *point, cJSON *parent,
                      const char *key)
{
    cJSON *object = bl_json_add_object(parent, key);
    for (size_t a = 0; a < space->count; a++)
        bl_add_setting(object, space->axes[a].name,
                       bl_tuning_axis_value(&space->axes[a], point->at[a]));
}
