/* A scenario made ready to run on one log: everything but the policy. Any number of runs, on any
 * threads, can share it. */
#ifndef BL_APP_PREPARE_EXPERIMENT_H
#define BL_APP_PREPARE_EXPERIMENT_H

#include "app/prepare/accounts.h"
#include "app/prepare/billing.h"
#include "app/prepare/neighbours.h"
#include "app/prepare/site.h"
#include "app/scenario/window.h"
#include "sim/setup.h"

typedef struct bl_experiment {
    const bl_scenario *scenario;
    const bl_workload *log;
    bl_options options;
    bl_site site;

    const bl_job *jobs; /* into the log, or into `changed` once anything has been changed */
    size_t job_count;
    bl_jobs changed;
    bl_dependencies dependencies;
    bl_dependencies sessions; /* in their place, with --feedback */
    bl_time begin;            /* of a warm start, or 0 */
    size_t inherited;         /* how many of the first jobs were running or queued by then */
    bl_range measured;
    bl_time grace;
    double arrival_scale, offered_load;

    bl_spec predictor, utility_spec;
    bl_accounts accounts; /* empty unless a policy needs them */
    bl_billing billing;
    bl_neighbours neighbours;
    bl_failures failures;
    bl_utility utility;
    bl_notes notes;
} bl_experiment;

/* Borrows the scenario and the log. It must be freed even if this fails, and must not be moved. */
bool bl_experiment_init(bl_experiment *experiment, const bl_scenario *scenario,
                        const bl_workload *log, bl_error *error);
void bl_experiment_free(bl_experiment *experiment);

/* The jobs, to be changed while it is set up. Most scenarios replay the log's jobs as they are, so
 * they are copied only now. */
bl_jobs *bl_experiment_own_jobs(bl_experiment *self, bl_error *error);

bl_setup bl_experiment_setup(const bl_experiment *experiment, const bl_spec *policy);

/* The job as the log has it. */
static inline const bl_job *bl_experiment_logged(const bl_experiment *experiment, const bl_job *job)
{
    return &experiment->log->jobs.items[job->origin];
}

/* Adds the member "experiment": the machine's size, the number of jobs and their load. */
void bl_experiment_to_json(const bl_experiment *experiment, cJSON *result);

#endif
