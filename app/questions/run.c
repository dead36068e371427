#include "app/questions/run.h"

#include <string.h>

#include "app/measure/measure.h"
#include "app/prepare/recorded.h"
#include "app/prepare/slurm_settings.h"
#include "policies/policies.h"
#include "sim/check.h"
#include "sim/engine.h"
#include "workloads/machine/slurm_conf.h"

/* The site's settings apply, but the policy keeps the name that the user gave it. */
static bool parse_policy(bl_spec *spec, const bl_site *site, const char *policy, bl_error *error)
{
    char *full = bl_site_policy(site, policy, error);
    bool ok = full && bl_spec_parse(spec, &bl_policy_catalog, full, error);
    free(full);
    if (!ok)
        return false;
    if (strcmp(spec->text, policy) == 0)
        return true;
    free(spec->text);
    spec->text = bl_strdup(policy, error);
    return spec->text != NULL;
}

bool bl_run_simulate(bl_run *run, const bl_experiment *experiment, const char *policy,
                     const bl_observer *observer, const bl_progress *progress, bl_error *error)
{
    *run = (bl_run){0};
    if (!parse_policy(&run->policy, &experiment->site, policy, error))
        return false;
    bl_setup setup = bl_experiment_setup(experiment, &run->policy);
    setup.observer = observer;
    if (progress) {
        setup.progress = progress->report;
        setup.progress_context = progress->context;
    }
    return bl_simulate(&setup, &run->schedule, error) &&
           (!setup.checked || bl_check(&setup, &run->schedule, error));
}

static bool read_from_log(bl_run *run, const bl_experiment *experiment, const char *policy,
                          bl_error *error)
{
    *run = (bl_run){0};
    return bl_spec_parse(&run->policy, &bl_recorded_catalog, policy, error) &&
           bl_recorded_schedule(experiment, &run->schedule, error);
}

bool bl_run_measure(bl_run *run, const bl_experiment *experiment, bl_error *error)
{
    run->figures = cJSON_CreateObject();
    bl_json_add_text(run->figures, "policy", run->policy.text);
    const bl_site *site = &experiment->site;
    bl_subject subject = bl_subject_of(experiment);
    return (!site->is_slurm ||
            bl_slurm_add_changes(&site->conf, run->policy.text, run->figures, error)) &&
           bl_measure(&subject, &run->schedule, NULL, run->figures, error);
}

bool bl_run_policy(bl_run *run, const bl_experiment *experiment, const char *policy,
                   const bl_progress *progress, bl_error *error)
{
    if (bl_is_recorded(policy) ? !read_from_log(run, experiment, policy, error)
                               : !bl_run_simulate(run, experiment, policy, NULL, progress, error))
        return false;
    bool ok = bl_run_measure(run, experiment, error);
    if (bl_is_recorded(policy)) /* a log does not say which jobs shared a node */
        cJSON_DeleteItemFromObject(run->figures, "sharing");
    return ok;
}

void bl_run_free(bl_run *run)
{
    bl_spec_free(&run->policy);
    bl_schedule_free(&run->schedule);
    cJSON_Delete(run->figures);
    *run = (bl_run){0};
}

bool bl_default_to_site_policy(bl_scenario *scenario, bl_error *error)
{
    bool is_slurm;
    return bl_scenario_count(scenario, "policy") > 0 ||
           (bl_slurm_conf_recognise(bl_scenario_value(scenario, "machine", 0), &is_slurm, error) &&
            bl_scenario_set(scenario, "policy", is_slurm ? "slurm" : "easy", error));
}
