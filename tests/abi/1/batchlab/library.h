/* Running simulations from a program.
 *
 * Each object is freed by its own function, which accepts NULL. Scenarios are copied by whatever
 * uses them. A workload is only borrowed, so it must outlast its results and simulations; any
 * number of threads may share it. Nothing here prints or exits. */
#ifndef BATCHLAB_LIBRARY_H
#define BATCHLAB_LIBRARY_H

#include "batchlab/policy.h"

typedef struct batchlab_scenario batchlab_scenario;
typedef struct batchlab_workload batchlab_workload;
typedef struct batchlab_result batchlab_result;
typedef struct batchlab_simulation batchlab_simulation;

BL_API const char *batchlab_version(void);

/* A scenario is the command line's options by their long names: "log", "policy", "load", ...
 * Setting a repeatable one adds a value. Those that only choose output, such as "report", have no
 * effect. */
BL_API batchlab_scenario *batchlab_scenario_new(bl_error *error);
BL_API bool batchlab_scenario_set(batchlab_scenario *scenario, const char *option,
                                  const char *value, bl_error *error);
/* Lets a scenario file's options replace those set so far. */
BL_API bool batchlab_scenario_read(batchlab_scenario *scenario, const char *path, bl_error *error);
BL_API void batchlab_scenario_free(batchlab_scenario *scenario);

/* Reads the scenario's logs, or runs its generator; with neither, it is the built-in workload. */
BL_API batchlab_workload *batchlab_workload_load(const batchlab_scenario *scenario,
                                                 bl_error *error);
BL_API void batchlab_workload_free(batchlab_workload *workload);

/* A run for each of the scenario's policies, or for the default one. */
BL_API batchlab_result *batchlab_run(const batchlab_scenario *scenario,
                                     const batchlab_workload *workload, bl_error *error);
BL_API void batchlab_result_free(batchlab_result *result);

/* What `--format json` prints. It lasts as long as the result. */
BL_API const char *batchlab_result_json(const batchlab_result *result);
BL_API size_t batchlab_result_runs(const batchlab_result *result);
BL_API size_t batchlab_result_jobs(const batchlab_result *result); /* of each run */

/* A figure by its path in a run, such as "wait.mean"; NaN if there is none. */
BL_API double batchlab_result_figure(const batchlab_result *result, size_t run, const char *path);

/* What became of one job. Times are seconds, and NaN where a rejected job has none. */
typedef struct batchlab_job {
    size_t size; /* set it to sizeof(batchlab_job), which may grow, before asking */
    const char *id, *user, *account, *queue; /* they last as long as the workload */
    const char *state;                       /* "finished", "killed" or "rejected" */
    double submit, start, end, wait, limit, bounded_slowdown;
    double utility, utility_offered, charge;
    int64_t cores, gpus, memory;
} batchlab_job;

/* `job` is a bl_request's `index`. False if there is no such run or job. */
BL_API bool batchlab_result_job(const batchlab_result *result, size_t run, size_t job,
                                batchlab_job *row);

/* A run in which the caller takes the policy's place, under the given name. */
BL_API batchlab_simulation *batchlab_simulation_new(const batchlab_scenario *scenario,
                                                    const batchlab_workload *workload,
                                                    const char *name, bl_error *error);
BL_API void batchlab_simulation_free(batchlab_simulation *simulation);

/* A decision to make. It is the simulation's, lasts until the next, and may grow at its end. */
typedef struct batchlab_step {
    size_t size;
    bl_view *view; /* for looking at the queue and starting jobs, as any policy does */
    bl_time now;
    int32_t free_cores;               /* bl_plan_free_cores, before any start */
    bool is_over;                     /* then nothing is left to decide */
    const bl_request *const *arrived; /* since the last step, in order */
    size_t arrived_count;
    const uint32_t *ended; /* the `index` of each job that stopped running before those arrived */
    size_t ended_count;
} batchlab_step;

/* Advances to the next decision. NULL if one of the last decisions was wrong. */
BL_API const batchlab_step *batchlab_simulation_step(batchlab_simulation *simulation,
                                                     bl_error *error);

/* Once it is over, and only once. The result outlasts the simulation. */
BL_API batchlab_result *batchlab_simulation_result(batchlab_simulation *simulation,
                                                   bl_error *error);

#endif
