/* A scenario made ready to run on one log: everything but the policy. Once it is made it does not
 * change, so any number of runs, on any threads, can share it. experiment.c lists the stages. */
#ifndef BL_APP_PREPARE_EXPERIMENT_H
#define BL_APP_PREPARE_EXPERIMENT_H

#include "app/prepare/amendment.h"
#include "app/prepare/billing.h"
#include "app/prepare/energy/lined_up.h"
#include "app/prepare/neighbours.h"
#include "app/prepare/site/registry.h"
#include "app/prepare/site/requested.h"
#include "app/prepare/value/valuation.h"
#include "app/scenario/window.h"
#include "sim/setup.h"

typedef struct bl_experiment {
    const bl_scenario *scenario;
    const bl_workload *as_read;
    const bl_workload *log; /* that, or the one in `requested` */
    bl_options options;     /* the scenario's */

    bl_amended amended;
    const struct bl_experiment *original; /* of which this one amends a job; or NULL */
    bl_site site;
    bl_requested requested; /* empty unless the log is of the site's own scheduler */
    bl_job_set jobs;
    double offered_load;
    bl_neighbours neighbours;
    bl_dependencies dependencies;
    bl_demands demands;
    bl_limits limits;
    bl_embargo *embargoes; /* by job; NULL without --hold */
    bl_valuation valuation;
    bl_spec predictor, selector;
    bl_workflows workflows;     /* empty without --workflows */
    bl_confidence *confidences; /* by the log's job; NULL unless the estimate model states them */
    bl_failures failures;
    bl_checkpoints checkpoints;
    bl_billing billing;
    bl_lined_up price, carbon; /* of a kWh; empty if not given */
    bl_power_cap power_cap;    /* its watts are empty if there is none */
    bool needs_accounts;
    bl_registry registry; /* only until the accounts are made from it */
    bl_accounts accounts; /* empty unless a policy uses them */
    bl_range measured;    /* of the jobs */
    bl_notes notes;
} bl_experiment;

/* Borrows the scenario and the log. It must be freed even if this fails, and must not be moved. */
bool bl_experiment_init(bl_experiment *experiment, const bl_scenario *scenario,
                        const bl_workload *log, bl_error *error);

/* The same for runs of which only metrics are wanted. It spares itself the passes over the jobs
 * that only serve a result, so its notes are incomplete and it has no `offered_load`. */
bool bl_experiment_init_bare(bl_experiment *experiment, const bl_scenario *scenario,
                             const bl_workload *log, bl_error *error);

/* The original again, with its job at that position amended. Every job keeps its utility curve.
 * It borrows both, and is bare if `is_bare`. */
bool bl_experiment_init_amended(bl_experiment *experiment, const bl_experiment *original,
                                size_t job, const bl_amendment *amendment, bool is_bare,
                                bl_error *error);
void bl_experiment_free(bl_experiment *experiment);

/* Its dependencies if the log's recorded waits include the time spent on them; otherwise NULL. */
static inline const bl_dependencies *bl_requested_dependencies(const bl_experiment *experiment)
{
    return experiment->requested.dependencies.count && !experiment->options.feedback
               ? &experiment->dependencies
               : NULL;
}

/* What the engine needs for a run. It borrows from the experiment and the policy. */
bl_setup bl_experiment_setup(const bl_experiment *experiment, const bl_spec *policy);

/* Adds the member "experiment": the machine's size, the number of jobs and their load. */
void bl_experiment_to_json(const bl_experiment *experiment, cJSON *result);

#endif
