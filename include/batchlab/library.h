/* Running simulations from a program.
 *
 *     bl_error error;
 *     batchlab_scenario *scenario = batchlab_scenario_new(&error);
 *     batchlab_scenario_set(scenario, "log", "jobs.csv", &error);
 *     batchlab_workload *workload = batchlab_workload_load(scenario, &error);
 *     batchlab_result *result = batchlab_run(scenario, workload, &error);
 *     printf("%g\n", batchlab_result_figure(result, 0, "wait.mean"));
 *     batchlab_result_free(result);
 *     batchlab_workload_free(workload);
 *     batchlab_scenario_free(scenario);
 *
 * These rules hold for every function, unless its own comment says otherwise.
 *
 * Ownership: the caller owns each object that a function returns, and frees it with that type's
 * own function. Texts that are passed in are copied. No argument may be NULL.
 *
 * Lifetime: a scenario is copied by whatever uses it, so it may be changed or freed afterwards. A
 * workload is only borrowed, so it must outlast the results and simulations that were made from it.
 *
 * Threads: any number of threads may pass one object as a `const` argument at once. While a thread
 * passes an object without `const`, no other may use it. Each thread needs a bl_error of its own.
 *
 * Failure: a function that takes a bl_error returns NULL or false when it fails, which includes
 * running out of memory, and leaves a message for the user there. After a success the bl_error
 * means nothing. No function prints or exits, and none depends on the program's locale. */
#ifndef BATCHLAB_LIBRARY_H
#define BATCHLAB_LIBRARY_H

#include "batchlab/policy.h"

typedef struct batchlab_scenario batchlab_scenario;
typedef struct batchlab_workload batchlab_workload;
typedef struct batchlab_result batchlab_result;
typedef struct batchlab_simulation batchlab_simulation;

/* The version of the library that is loaded, as MAJOR.MINOR.PATCH. The text is a constant. */
BL_API const char *batchlab_version(void);

/* Makes a scenario in which every option has its default. A scenario holds the command line's
 * options by their long names: "log", "policy", "load" and so on.
 *
 * It fails only for lack of memory. The first call turns off GSL's error handler for the whole
 * process, because that handler aborts. */
BL_API batchlab_scenario *batchlab_scenario_new(bl_error *error);

/* Gives an option a value, written as on the command line; a flag takes "yes" or "no". The value
 * replaces the option's earlier one, or joins the earlier ones if the option is repeatable. Options
 * that only choose output, such as "report", are accepted and have no effect.
 *
 * It fails if the option is unknown, if the value is not valid for it, or if the scenario has an
 * option that excludes it, and the scenario is then unchanged. Logs and machine files are not
 * opened yet, so a fault in one shows only when the scenario is used. */
BL_API bool batchlab_scenario_set(batchlab_scenario *scenario, const char *option,
                                  const char *value, bl_error *error);

/* Reads a scenario file, or the scenario inside a saved result. Each option in the file replaces
 * all the values that were set for it so far, and the other options stay.
 *
 * It fails if the file cannot be read or holds an option that is not valid, and the scenario is
 * then unchanged. After a lack of memory the scenario may be partly changed. */
BL_API bool batchlab_scenario_read(batchlab_scenario *scenario, const char *path, bl_error *error);

/* Frees the scenario, which may be NULL. What was made from it stays valid. */
BL_API void batchlab_scenario_free(batchlab_scenario *scenario);

/* Reads the scenario's logs, or runs its generator; with neither, it makes the built-in workload.
 * The options that say how to read or generate jobs take effect here, and all others in a run, so
 * one workload serves many scenarios. It never changes, and it keeps no file open.
 *
 * It fails if a log cannot be read or is not valid. */
BL_API batchlab_workload *batchlab_workload_load(const batchlab_scenario *scenario,
                                                 bl_error *error);

/* Frees the workload, which may be NULL. Free its results and simulations first. */
BL_API void batchlab_workload_free(batchlab_workload *workload);

/* How many jobs the workload has, and how long after the first one another arrives, in the log's
 * own time: the value of the option "from" that begins a window there. Jobs are numbered from 0 in
 * order of arrival, and the answer is BL_NEVER past the last. Neither function can fail. */
BL_API size_t batchlab_workload_jobs(const batchlab_workload *workload);
BL_API bl_time batchlab_workload_offset(const batchlab_workload *workload, size_t job);

/* Makes a run for each of the scenario's policies, or for the default policy if it names none, and
 * returns when all have ended. The runs are spread over threads that end before it returns; the
 * option "threads" bounds their number, and never changes the result. The result borrows the
 * workload.
 *
 * It fails if a file that the scenario names is not valid, if the options do not suit each other or
 * the workload, or if a policy fails. When several runs fail, the message is that of the first. */
BL_API batchlab_result *batchlab_run(const batchlab_scenario *scenario,
                                     const batchlab_workload *workload, bl_error *error);

/* Frees the result, which may be NULL, and with it the text of batchlab_result_json. */
BL_API void batchlab_result_free(batchlab_result *result);

/* What `--format json` prints, in UTF-8. The result owns the text, which lasts as long as it does.
 * This cannot fail. */
BL_API const char *batchlab_result_json(const batchlab_result *result);

/* How many runs the result has. They are numbered from 0, in the order of the scenario's policies.
 * This cannot fail. */
BL_API size_t batchlab_result_runs(const batchlab_result *result);

/* How many jobs each run has, whether or not they ran. They are numbered from 0 in order of
 * arrival, alike in all runs. This cannot fail. */
BL_API size_t batchlab_result_jobs(const batchlab_result *result);

/* One metric of a run, by its path in the JSON, such as "wait.mean". It is NaN if there is no such
 * run or metric, or if the metric is undefined for these jobs. */
BL_API double batchlab_result_figure(const batchlab_result *result, size_t run, const char *path);

/* What became of one job. Times are in seconds, and memory is in bytes. A job that never ran has
 * NaN for its start, end, wait and bounded slowdown. */
typedef struct batchlab_job {
    /* Set this to sizeof(batchlab_job) before asking. Later versions may add fields at the end,
     * and they write no more than this many bytes. */
    size_t size;
    /* The workload owns these texts, which last as long as it does. An unknown one is "". */
    const char *id, *user, *account, *queue;
    /* A constant text: "finished", "killed", "rejected" or "cancelled". */
    const char *state;
    double submit, start, end, wait, limit, bounded_slowdown;
    double utility, utility_offered, charge;
    int64_t cores, gpus, memory;
    /* Of all its time on the machine. NaN if the run has no power, price or carbon. */
    double energy_kwh, energy_cost, carbon_kg;
} batchlab_job;

/* Fills the caller's `row` for one job of one run, and sets its `size` to the number of bytes that
 * were written. `job` is the `index` that the job's bl_request had.
 *
 * It returns false, and leaves the row unchanged, if there is no such run or job. */
BL_API bool batchlab_result_job(const batchlab_result *result, size_t run, size_t job,
                                batchlab_job *row);

/* A run in which the caller takes the policy's place, under the given name; NULL with an error.
 * The caller frees it, and must use it on one thread at a time.
 *
 * By calling this one, the caller undertakes to read each step's `cancelled`. `traits` are as in
 * bl_policy: without BL_HEEDS_LIMITS a scenario with limits is refused. */
BL_API batchlab_simulation *batchlab_simulation_open(const batchlab_scenario *scenario,
                                                     const batchlab_workload *workload,
                                                     const char *name, uint32_t traits,
                                                     bl_error *error);

/* The same for a caller that knows nothing of cancellations or limits. A scenario with either is
 * refused, so that no request that the caller keeps can go stale unnoticed. */
BL_API batchlab_simulation *batchlab_simulation_new(const batchlab_scenario *scenario,
                                                    const batchlab_workload *workload,
                                                    const char *name, bl_error *error);

/* Accepts NULL. The view and all requests go with it; a result that was taken does not. */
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
    /* The `index` of each job that stopped running before those arrived. After a warm start, some
     * never arrived: they are those that bl_view_running lists at the first step. */
    const uint32_t *ended;
    size_t ended_count;
    /* The `index` of each waiting job that was cancelled before those arrived. Its request is gone,
     * so release any reservation of its with a copy of the request. */
    const uint32_t *cancelled;
    size_t cancelled_count;
} batchlab_step;

/* Advances to the next decision. NULL with an error if one of the last decisions was wrong or
 * memory ran out; the simulation can then only be freed. */
BL_API const batchlab_step *batchlab_simulation_step(batchlab_simulation *simulation,
                                                     bl_error *error);

/* The caller's to free, and it outlasts the simulation. NULL with an error unless the simulation is
 * over and this is the first call. */
BL_API batchlab_result *batchlab_simulation_result(batchlab_simulation *simulation,
                                                   bl_error *error);

#endif
