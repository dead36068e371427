#include "app/questions/run.h"

#include "app/measure/measure.h"
#include "app/prepare/recorded.h"
#include "app/prepare/site/site_settings.h"
#include "app/scenario/edition.h"
#include "app/scenario/recorded_policy.h"
#include "sim/check.h"
#include "sim/engine.h"

static bool simulate(bl_run *run, const bl_experiment *experiment, const char *policy,
                     const bl_setup *setup, bl_error *error)
{
    *run = (bl_run){0};
    if (!bl_site_parse_policy(&experiment->site, policy, &run->policy, error))
        return false;
    bl_apply_edition(&experiment->options, &run->policy);
    return bl_simulate(setup, &run->schedule, error) &&
           (!setup->checked || bl_check(setup, &run->schedule, error));
}

bool bl_run_simulate(bl_run *run, const bl_experiment *experiment, const char *policy,
                     const bl_observer *observer, const bl_progress *progress, bl_error *error)
{
    bl_setup setup = bl_experiment_setup(experiment, &run->policy);
    setup.observer = observer;
    setup.progress = progress;
    return simulate(run, experiment, policy, &setup, error);
}

bool bl_run_simulate_for(bl_run *run, const bl_experiment *experiment, const char *policy,
                         size_t job, bl_error *error)
{
    bl_setup setup = bl_experiment_setup(experiment, &run->policy);
    setup.stops_after = setup.checked || bl_workflow_of(setup.workflows, job) ? 0 : job + 1;
    return simulate(run, experiment, policy, &setup, error);
}

static bool read_from_log(bl_run *run, const bl_experiment *experiment, const char *policy,
                          bl_error *error)
{
    *run = (bl_run){0};
    return bl_spec_parse(&run->policy, &bl_recorded_catalog, policy, error) &&
           bl_recorded_schedule(&run->schedule, &experiment->jobs, &experiment->demands,
                                bl_requested_dependencies(experiment), &experiment->options, error);
}

static bool measure(bl_run *run, const bl_experiment *experiment, const char *const *wanted,
                    bl_error *error)
{
    run->metrics = cJSON_CreateObject();
    bl_json_add_text(run->metrics, "policy", bl_spec_name(&run->policy));
    if (run->policy.label)
        bl_json_add_text(run->metrics, "policy_spec", run->policy.text);
    bl_subject subject = bl_subject_of(experiment);
    return bl_site_add_changes(&experiment->site, &run->policy, run->metrics, error) &&
           bl_measure(&subject, &run->schedule, wanted, run->metrics, error);
}

bool bl_run_measure(bl_run *run, const bl_experiment *experiment, bl_error *error)
{
    return measure(run, experiment, NULL, error);
}

bool bl_run_policy(bl_run *run, const bl_experiment *experiment, const char *policy,
                   const char *const *wanted, const bl_progress *progress, bl_error *error)
{
    if (bl_is_recorded(policy) ? !read_from_log(run, experiment, policy, error)
                               : !bl_run_simulate(run, experiment, policy, NULL, progress, error))
        return false;
    bool ok = measure(run, experiment, wanted, error);
    if (bl_is_recorded(policy)) /* A log does not say which jobs shared a node. */
        cJSON_DeleteItemFromObject(run->metrics, "sharing");
    return ok;
}

void bl_run_free(bl_run *run)
{
    bl_spec_free(&run->policy);
    bl_schedule_free(&run->schedule);
    cJSON_Delete(run->metrics);
    *run = (bl_run){0};
}

size_t bl_run_rejected(const bl_run *run)
{
    size_t rejected = 0;
    for (size_t i = 0; i < run->schedule.count; i++)
        rejected += run->schedule.outcomes[i].fate == BL_REJECTED &&
                    !bl_job_never_ran(&run->schedule.jobs[i]);
    return rejected;
}

bool bl_run_is_recorded(const bl_run *run)
{
    return bl_is_recorded(run->policy.component->name);
}

const bl_run *bl_first_simulated(const bl_run *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!bl_run_is_recorded(&runs[i]))
            return &runs[i];
    return NULL;
}
