#include "app/questions/sweep/summary.h"

#include <math.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/sweep/captions.h"
#include "app/questions/sweep/contests.h"
#include "app/questions/sweep/present.h"
#include "app/questions/sweep/rejections.h"
#include "app/questions/sweep/remarks.h"
#include "app/questions/sweep/strain.h"
#include "base/units.h"
#include "sim/version.h"

typedef BL_VEC(double) numbers;

static bool put(bl_names *columns, numbers *row, const char *name, double value, bl_error *error)
{
    bl_name column;
    if (!bl_names_intern(columns, name, strlen(name), &column, error))
        return false;
    size_t index = (size_t)column - 1;
    while (row->count <= index)
        if (!bl_vec_push(row, (double)NAN, error))
            return false;
    row->items[index] = value;
    return true;
}

/* Groups of --by become groups.NAME.wait.mean and so on. */
static bool flatten(bl_names *columns, numbers *row, const cJSON *object, const char *prefix,
                    bl_error *error)
{
    bool ok = true;
    for (const cJSON *member = object->child; ok && member; member = member->next) {
        const char *key = member->string ? member->string : bl_json_text(member, "name");
        if (!*key || cJSON_IsString(member) || cJSON_IsBool(member))
            continue;
        char *path = bl_format(error, "%s%s%s", prefix, *prefix ? "." : "", key);
        if (cJSON_IsObject(member) || cJSON_IsArray(member))
            ok = path && flatten(columns, row, member, path, error);
        else
            ok = path && put(columns, row, path,
                             cJSON_IsNumber(member) ? member->valuedouble : (double)NAN, error);
        free(path);
    }
    return ok;
}

static bool flatten_waits(bl_names *columns, numbers *row, const cJSON *breakdown, bl_error *error)
{
    const cJSON *kind, *group;
    bool ok = true;
    cJSON_ArrayForEach (kind, breakdown) {
        cJSON_ArrayForEach (group, kind) {
            char *name = ok ? bl_format(error, "%s %s", kind->string, group->string) : NULL;
            ok = name &&
                 put(columns, row, name, cJSON_GetNumberValue(cJSON_GetArrayItem(group, 1)), error);
            free(name);
        }
    }
    return ok;
}

static void raise_flag(cJSON *object, const char *key, bool is_raised)
{
    if (is_raised && !bl_json_at(object, key))
        bl_json_add_flag(object, key, true);
}

/* Gathers what a page must say of the runs, whose scenarios the summary does not hold. */
static void describe_run(const cJSON *result, cJSON *study)
{
    raise_flag(study, "has_synthetic_jobs", cJSON_IsTrue(bl_json_at(result, "input.synthetic")));
    raise_flag(study, "has_synthetic_value", bl_result_has_synthetic_value(result));
    const char *resample = bl_json_text(result, "scenario.resample");
    raise_flag(study, "varies_jobs",
               !bl_json_at(result, "scenario.log") || (*resample && strcmp(resample, "none") != 0));
    const cJSON *run = bl_json_at(result, "runs")->child;
    const char *shown = bl_json_text(run, "policy"), *spec = bl_json_text(run, "policy_spec");
    bl_label name =
        bl_labelf("%.*s", (int)strcspn(*spec ? spec : shown, ":"), *spec ? spec : shown);
    cJSON *policies = bl_json_at(study, "policies");
    if (!cJSON_GetObjectItemCaseSensitive(policies, *spec ? shown : name.text))
        bl_json_add_text(policies, *spec ? shown : name.text, name.text);
}

static bool absorb(bl_summary *self, size_t run, const cJSON *result, bl_error *error)
{
    numbers metrics = {0}, waits = {0};
    const cJSON *measured = bl_json_at(result, "runs")->child;
    bool ok = flatten(&self->metrics.columns, &metrics, measured, "", error) &&
              put(&self->metrics.columns, &metrics, "offered_load",
                  bl_json_number(result, "experiment.offered_load"), error) &&
              flatten_waits(&self->waits.columns, &waits, bl_json_at(result, "breakdown"), error);
    self->metrics.rows[run] = (bl_run_row){metrics.items, metrics.count};
    self->waits.rows[run] = (bl_run_row){waits.items, waits.count};
    self->seeds[run] = bl_json_number(result, "scenario.seed");
    if (!bl_json_at(self->result, "charge_unit")) {
        bl_json_add_text(self->result, "charge_unit", bl_json_text(measured, "charge.unit"));
        bl_json_add(self->result, "input", cJSON_Duplicate(bl_json_at(result, "input"), true));
    }
    describe_run(result, bl_json_at(self->result, "study"));
    return ok;
}

static void add_estimates(const bl_study *study, const bl_run_table *table, size_t cell,
                          cJSON *parent)
{
    size_t baseline = bl_study_baseline(study, cell);
    for (size_t column = 0; column + 1 < bl_names_count(&table->columns); column++) {
        if (bl_sample_cell(table, column, cell).count == 0)
            continue;
        cJSON *estimate =
            bl_json_add_object(parent, bl_names_text(&table->columns, (bl_name)column + 1));
        bl_add_level(estimate, table, column, cell);
        if (baseline == BL_NO_CELL || baseline == cell)
            continue;
        bl_sample differences = bl_sample_difference(table, column, cell, baseline);
        if (differences.count > 0) {
            bl_add_interval(bl_json_add_object(estimate, "difference"), &differences);
            bl_json_add_text(estimate, "verdict", bl_sample_verdict(&differences));
        }
    }
}

static void describe_study(const bl_study *study, cJSON *result)
{
    cJSON *object = bl_json_add_object(result, "study"), *axes = bl_json_add_array(object, "axes"),
          *baseline = bl_json_add_object(object, "baseline"),
          *titles = bl_json_add_object(object, "titles");
    bl_json_add_object(object, "policies");
    if (study->description)
        bl_json_add_text(object, "description", study->description);
    bl_json_add_number(object, "replications", (double)study->replications);
    for (size_t a = 0; a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        bl_json_add_text(axes, NULL, axis->name);
        bl_json_add_text(titles, axis->name, bl_axis_title(axis).text);
        if (axis->baseline != BL_NO_CELL)
            bl_json_add_text(baseline, axis->name, axis->levels.items[axis->baseline].label);
    }
}

static bool add_cells(bl_summary *self, bl_error *error)
{
    const bl_study *study = self->study;
    cJSON *cells = bl_json_add_array(self->result, "cells");
    bool waits_repeat = false;
    for (size_t cell = 0; cell < study->cells; cell++) {
        cJSON *object = bl_json_add_object(cells, NULL);
        if (!bl_describe_cell(study, cell, object, error))
            return false;
        bl_json_add_flag(object, "is_baseline", bl_study_baseline(study, cell) == cell);
        add_estimates(study, &self->metrics, cell, bl_json_add_object(object, "metrics"));
        add_estimates(study, &self->waits, cell, bl_json_add_object(object, "groups"));
        const cJSON *wait = bl_json_at(object, "metrics.wait.mean");
        waits_repeat |= bl_json_number(wait, "n") > 1 && bl_json_number(wait, "mean") > 0 &&
                        isnan(bl_json_number(wait, "margin"));
    }
    if (waits_repeat)
        bl_result_add_caveat(
            self->result, BL_OF_ONE_REPLAY,
            "Some figures are identical in every replication, because only the seed changes "
            "and nothing random affects them. They have no interval. To replicate the log "
            "itself, use resample users or windows.");
    return true;
}

static void report_missing(const bl_summary *self)
{
    if (self->missing > 0)
        bl_result_add_caveat(
            self->result, "Missing runs",
            bl_titlef("%zu of the %zu runs failed or were not made. The answer rests on the rest, "
                      "which may not be typical, and leaves out any scenario that has none.",
                      self->missing, bl_study_runs(self->study))
                .text);
}

/* Reads every run that the store has, and passes on what the runs say of themselves. */
static bool absorb_all(bl_summary *self, bl_error *error)
{
    const bl_study *study = self->study;
    bl_remarks remarks = {0};
    bl_strain strain = {0};
    bool ok = true;
    for (size_t run = 0; ok && run < bl_study_runs(study); run++) {
        cJSON *result;
        ok = bl_store_load(self->store, run, &result, error) &&
             (!result || (absorb(self, run, result, error) &&
                          bl_remarks_add(&remarks, study, run, result, error)));
        if (result)
            bl_strain_add(&strain, study, run, result);
        self->missing += !result;
        self->rejected_sets[run] = result ? bl_rejected_set_of(result) : (double)NAN;
        cJSON_Delete(result);
    }
    report_missing(self);
    ok = ok && bl_strain_report(&strain, study, self->result, error) &&
         bl_remarks_attribute(&remarks, study, self->result, error);
    bl_remarks_free(&remarks);
    return ok;
}

static bool name_version(const bl_store *store, cJSON *result, bl_notes *notes, bl_error *error)
{
    bl_json_add_text(bl_json_at(result, "study"), "version", store->version.text);
    return strcmp(store->version.text, BL_VERSION) == 0 ||
           bl_note(notes, error,
                   "These runs were made by batchlab %s. This is " BL_VERSION ", which may give "
                   "other results. Sweeping without --merge makes the runs again, and keeps their "
                   "files.",
                   store->version.text);
}

bool bl_summarise(bl_summary *self, const bl_study *study, const bl_store *store, bl_error *error)
{
    size_t runs = bl_study_runs(study);
    *self = (bl_summary){
        .study = study,
        .store = store,
        .metrics = {.rows = bl_alloc(runs, sizeof(bl_run_row), error),
                    .replications = study->replications},
        .waits = {.rows = bl_alloc(runs, sizeof(bl_run_row), error),
                  .replications = study->replications},
        .seeds = bl_alloc(runs, sizeof(double), error),
        .rejected_sets = bl_alloc(runs, sizeof(double), error),
        .result = bl_result_create(&study->base, BL_OPTIONS_OF_RESULTS, NULL),
    };
    describe_study(study, self->result);
    bl_notes notes = {0}, incomparable = {0};
    bool ok = self->metrics.rows && self->waits.rows && self->seeds && self->rejected_sets &&
              name_version(store, self->result, &notes, error) &&
              bl_notes_add_all(&notes, &study->notes, error);
    bl_result_add_notes(self->result, &notes);
    bl_notes_free(&notes);
    ok = ok && absorb_all(self, error) && bl_run_table_finish(&self->metrics, error) &&
         bl_run_table_finish(&self->waits, error) && add_cells(self, error) &&
         bl_add_contests(study, &self->metrics, self->result, error) &&
         bl_flag_incomparable(study, self->rejected_sets, bl_json_at(self->result, "cells"),
                              &incomparable, error);
    bl_result_add_caveats(self->result, BL_OF_OTHER_JOBS, &incomparable);
    bl_notes_free(&incomparable);
    /* Our replay would say nothing of the runs that another version made. */
    bool wants_fidelity = self->missing < runs && strcmp(store->version.text, BL_VERSION) == 0;
    return ok && (!wants_fidelity || bl_study_add_fidelity(study, self->result, error)) &&
           bl_json_check(self->result, error);
}

static void free_table(bl_run_table *table, size_t runs)
{
    for (size_t run = 0; table->rows && run < runs; run++)
        free(table->rows[run].values);
    free(table->rows);
    free(table->ranges);
    bl_names_free(&table->columns);
}

void bl_summary_free(bl_summary *self)
{
    size_t runs = self->study ? bl_study_runs(self->study) : 0;
    free_table(&self->metrics, runs);
    free_table(&self->waits, runs);
    free(self->seeds);
    free(self->rejected_sets);
    cJSON_Delete(self->result);
    *self = (bl_summary){0};
}
