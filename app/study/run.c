#include "app/study/run.h"

#include "app/study/measure.h"
#include "policies/policies.h"
#include "sim/check.h"
#include "sim/engine.h"

bool bl_run_policy(bl_run *run, const bl_experiment *experiment, const char *policy,
                   const bl_progress *progress, bl_error *error)
{
    *run = (bl_run){0};
    if (!bl_spec_parse(&run->policy, &bl_policy_catalog, policy, error))
        return false;
    bl_setup setup = bl_experiment_setup(experiment, &run->policy);
    if (progress) {
        setup.progress = progress->report;
        setup.progress_context = progress->context;
    }
    if (!bl_simulate(&setup, &run->schedule, error) ||
        (setup.checked && !bl_check(&setup, &run->schedule, error)))
        return false;
    run->figures = cJSON_CreateObject();
    bl_json_add_text(run->figures, "policy", policy);
    return bl_measure(experiment, &run->schedule, run->figures, error);
}

void bl_run_free(bl_run *run)
{
    bl_spec_free(&run->policy);
    bl_schedule_free(&run->schedule);
    cJSON_Delete(run->figures);
    *run = (bl_run){0};
}
