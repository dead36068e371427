#include "app/questions/comparison.h"

#include "app/measure/statistics.h"
#include "app/prepare/input.h"
#include "app/prepare/recorded.h"
#include "app/questions/backlog.h"
#include "app/questions/caveats.h"
#include "app/questions/overload.h"
#include "app/scenario/policy_names.h"

static bool add_recorded_waits(const bl_experiment *experiment, cJSON *result, bl_error *error)
{
    const bl_dependencies *dependencies = bl_requested_dependencies(experiment);
    bl_job *released = NULL;
    if (dependencies && !(released = bl_released_jobs(&experiment->jobs, dependencies, error)))
        return false;
    const bl_job *jobs = released ? released : experiment->jobs.items;
    bl_range measured = experiment->measured;
    bool ok = bl_add_recorded_waits(result, measured.count ? jobs + measured.first : NULL,
                                    measured.count, error);
    free(released);
    return ok;
}

bool bl_comparison_finish(bl_comparison *self, bl_error *error)
{
    const bl_experiment *experiment = &self->experiment;
    self->result =
        bl_result_create(experiment->scenario, BL_OPTIONS_OF_RESULTS, experiment->as_read);
    bl_experiment_to_json(experiment, self->result);
    if (!add_recorded_waits(experiment, self->result, error))
        return false;
    cJSON *runs = bl_json_add_array(self->result, "runs");
    for (size_t i = 0; i < self->run_count; i++)
        bl_json_add(runs, NULL, cJSON_Duplicate(self->runs[i].metrics, true));
    bl_result_add_notes(self->result, &experiment->notes);
    const bl_run *simulated = bl_first_simulated(self->runs, self->run_count);
    bl_notes backlog = {0}, other_jobs = {0}, rest = {0};
    /* The note on an overload says already that the queue grows. */
    bool ok = (!simulated || bl_add_overloads(experiment, simulated, self->result, error)) &&
              (cJSON_GetArraySize(bl_json_at(self->result, "experiment.overloads")) > 0 ||
               bl_note_backlog(experiment, self->runs, self->run_count, &backlog, error)) &&
              bl_note_caveats(experiment, self->runs, self->run_count, &rest, error) &&
              bl_note_other_jobs(self->runs, self->run_count, &other_jobs, error);
    bl_result_add_caveats(self->result, BL_OF_BACKLOG, &backlog);
    bl_result_add_notes(self->result, &rest);
    bl_result_add_caveats(self->result, BL_OF_OTHER_JOBS, &other_jobs);
    bl_notes_free(&backlog);
    bl_notes_free(&other_jobs);
    bl_notes_free(&rest);
    return ok && bl_json_check(self->result, error);
}

bool bl_comparison_begin(bl_comparison *self, const bl_scenario *scenario, const bl_workload *log,
                         size_t runs, bool is_bare, bl_error *error)
{
    *self = (bl_comparison){.runs = bl_alloc(runs, sizeof(bl_run), error)};
    self->run_count = self->runs ? runs : 0;
    return self->runs && bl_require_distinct_labels(scenario, error) &&
           (is_bare ? bl_experiment_init_bare : bl_experiment_init)(&self->experiment, scenario,
                                                                    log, error);
}

void bl_comparison_free(bl_comparison *self)
{
    for (size_t i = 0; i < self->run_count; i++)
        bl_run_free(&self->runs[i]);
    free(self->runs);
    bl_experiment_free(&self->experiment);
    cJSON_Delete(self->result);
    *self = (bl_comparison){0};
}
