/* What a scheduling policy provides, and what it may see and do.
 *
 * These rules hold for every function that takes a view, unless it says otherwise.
 *
 * Ownership: the engine owns the view, and all that is reached through it. A policy frees nothing
 *   but its own state.
 * Lifetime: the view lasts from `create` until just before `destroy`. A request lasts from `arrive`
 *   or `inherit` until `end` or `cancel` returns.
 * Threads: a view belongs to the thread that is running its policy. Runs on several threads share
 *   `config`, which must not be changed, and nothing else.
 * Failure: no function returns an error. One that is misused does nothing and returns false, 0 or
 *   NULL; the run then ends when the policy returns, with a message that names the call. Running
 *   out of memory ends it in the same way. */
#ifndef BATCHLAB_POLICY_H
#define BATCHLAB_POLICY_H

#include "batchlab/component.h"
#include "batchlab/error.h"
#include "batchlab/plan.h"

/* A policy's window on one run. */
typedef struct bl_view bl_view;

/* What the checker holds a policy to, as long as no planned end moved later, no node failed and no
 * limit was in force. */
typedef enum bl_guarantee {
    BL_GUARANTEES_NOTHING,
    BL_GUARANTEES_OLDEST, /* backfilling never delays the job that has waited longest */
    BL_GUARANTEES_ALL,    /* every job gets a start time on arrival and starts no later */
} bl_guarantee;

/* What the engine and the program must know about a policy, as bits of its `traits`. */
enum {
    /* It asks bl_view_holder, and gives a held job no reservation and no place at the head. */
    BL_HEEDS_LIMITS = 1 << 0,
    /* It reads associations, which are worked out only for a policy that says so. */
    BL_USES_ACCOUNTS = 1 << 1,
    /* It looks at the queue on a timer, so `explain` may put a wait down to its next cycle. */
    BL_WORKS_IN_CYCLES = 1 << 2,
};

/* A policy's descriptor, which must be constant. Only `schedule` is required.
 *
 * At each instant the engine reports ends, then cancellations, then arrivals, and then calls
 * `schedule`: that is a pass. Another pass follows at the same instant if this one preempted a job,
 * or if a start in it may have brought a waiting job under a limit. A hook that returns false must
 * fill `error`, and ends the run.
 *
 * A policy with neither `create` nor `arrive` remembers nothing between passes, so it runs under
 * anything: cancelled and held jobs are simply missing from its list of waiting jobs. Any other
 * needs `cancel` to run on jobs that may be cancelled, and BL_HEEDS_LIMITS to run under limits.
 * Without them such a run is refused. */
typedef struct bl_policy {
    bl_component component;
    bl_guarantee guarantee;
    /* Returns the run's state, or NULL with an error. Without it, the state is `config`. */
    void *(*create)(const void *config, bl_view *view, bl_error *error);
    /* Frees what `create` returned, also after a run that failed. It may not use the view. */
    void (*destroy)(void *state);
    /* A job joins the queue. One that was interrupted arrives again as a new request. */
    bool (*arrive)(void *state, bl_view *view, const bl_request *job, bl_error *error);
    /* A job stops running; `completed` is false if it was interrupted. After a warm start, this
     * also reports jobs that never arrived because they were running already; see `inherit`. */
    bool (*end)(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error);
    bool (*schedule)(void *state, bl_view *view, bl_error *error);

    /* Since ABI 2. */
    uint32_t traits;
    /* A waiting job is cancelled. Release its reservation and forget it. It is still in the list of
     * waiting jobs, and leaves when this returns. */
    bool (*cancel)(void *state, bl_view *view, const bl_request *job, bl_error *error);
    /* A warm start begins with this job running. It comes in place of `arrive`, before the first
     * pass. Without this hook, such jobs are those that bl_view_running lists at that pass. */
    bool (*inherit)(void *state, bl_view *view, const bl_request *job, bl_error *error);
} bl_policy;

/* Facts of the run. These may be called at any time, and cannot fail. */
BL_API bl_time bl_view_now(const bl_view *view);
BL_API bl_time bl_view_origin(const bl_view *view); /* when the first job arrives */
BL_API int32_t bl_view_cores(const bl_view *view);  /* of the whole machine */
BL_API uint64_t bl_view_seed(const bl_view *view);
BL_API bool bl_view_has_limits(const bl_view *view);
BL_API bool bl_view_has_cancellations(const bl_view *view); /* whether any job may be cancelled */

/* The run's one plan, which lasts as long as the view. */
BL_API bl_plan *bl_view_plan(bl_view *view);

/* The first of the waiting jobs in arrival order, of the running ones in order of start, and of the
 * suspended ones in order of suspension; NULL if there is none. */
BL_API const bl_request *bl_view_waiting(const bl_view *view);
BL_API const bl_request *bl_view_running(const bl_view *view);
BL_API const bl_request *bl_view_suspended(const bl_view *view);

/* The next in the job's list, or NULL. Starting a job moves it to another list, so take its
 * successor first. Passing a job that has gone is misuse. */
BL_API const bl_request *bl_view_next(const bl_request *job);

/* What the job's owner says it is worth if it ends at `end`. It never rises with `end`. Passing a
 * job that has gone is misuse. */
BL_API double bl_view_value(bl_view *view, const bl_request *job, bl_time end);

/* The name of a limit that holds the job at this moment, or NULL if none does or the job is
 * running. The name lasts for the run. Passing a job that has gone is misuse. */
BL_API const char *bl_view_holder(bl_view *view, const bl_request *job);

/* How often a planned end has moved later or capacity has been lost. When this changes,
 * reservations made before may no longer hold. */
BL_API uint64_t bl_view_disturbances(const bl_view *view);

/* Whether a node has failed, or an outage or a repair has ended, at this instant. */
BL_API bool bl_view_capacity_changed(const bl_view *view);

/* Decisions. Each is misuse outside a pass, or on a job that is not in the state that it names. */

/* Starts a waiting job if no limit holds it and it fits now, for all its planned time, around every
 * reservation. A job's own reservation must be released first. If some of its nodes have to boot,
 * it counts as running meanwhile, and its `start` and planned end move later when they are up. */
BL_API bool bl_view_try_start(bl_view *view, const bl_request *job);

/* The same, but a job that cannot start is misuse. */
BL_API void bl_view_start(bl_view *view, const bl_request *job);

/* Stops a running job, which loses its work and arrives again after this pass. The policy's `end`
 * hears of it at once. A job that started at this instant cannot be stopped. */
BL_API void bl_view_preempt(bl_view *view, const bl_request *job);

/* Starts a waiting job by preempting as few of `victims` as it takes, sparing the last ones first.
 * They must be distinct, and fit to be preempted. If all of them are not enough, or a limit holds
 * the job, it does nothing and returns false. The array is only read, during the call. */
BL_API bool bl_view_start_by_preempting(bl_view *view, const bl_request *job,
                                        const bl_request *const *victims, size_t count);

/* Takes a running job off the machine, but keeps its work and its request. `planned` becomes what
 * was left of it. No hook hears of this, and the policy must resume the job some time. A job that
 * started at this instant cannot be suspended. */
BL_API void bl_view_suspend(bl_view *view, const bl_request *job);

/* As bl_view_try_start, for a suspended job, which needs the very nodes that it had. Its `start`
 * becomes now. */
BL_API bool bl_view_try_resume(bl_view *view, const bl_request *job);

/* Asks for a pass at `time` even if nothing happens then. The earliest wish counts, and lasts until
 * the next pass. A time that is not in the future is ignored. */
BL_API void bl_view_wake(bl_view *view, bl_time time);

/* Tells the checker and `explain` that a job will start by `time`; passing one that has gone is
 * misuse. Promises are only wanted while bl_view_is_checked, and are cheap otherwise. */
BL_API void bl_view_promise(bl_view *view, const bl_request *job, bl_time time);
BL_API bool bl_view_is_checked(const bl_view *view);

#endif
