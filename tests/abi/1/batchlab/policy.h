/* What a scheduling policy provides, and all that it may see and do. */
#ifndef BATCHLAB_POLICY_H
#define BATCHLAB_POLICY_H

#include "batchlab/component.h"
#include "batchlab/error.h"
#include "batchlab/plan.h"

/* A policy's window on one run. */
typedef struct bl_view bl_view;

/* What the checker holds a policy to, as long as no planned end moved later and no node failed. */
typedef enum bl_guarantee {
    BL_GUARANTEES_NOTHING,
    BL_GUARANTEES_OLDEST, /* backfilling never delays the job that has waited longest */
    BL_GUARANTEES_ALL,    /* every job gets a start time on arrival and starts no later */
} bl_guarantee;

/* At each instant the engine reports ends, then arrivals, and then calls `schedule` once. Only
 * `schedule` is required. Runs on several threads share `config`, but each has its own state. */
typedef struct bl_policy {
    bl_component component;
    bl_guarantee guarantee;
    /* Returns the run's state, or NULL with an error. Without it, the state is `config`. */
    void *(*create)(const void *config, bl_view *view, bl_error *error);
    void (*destroy)(void *state);
    /* A job joins the queue. One that was interrupted arrives again as a new request. */
    bool (*arrive)(void *state, bl_view *view, const bl_request *job, bl_error *error);
    /* A job stops running; `completed` is false if it was interrupted. */
    bool (*end)(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error);
    bool (*schedule)(void *state, bl_view *view, bl_error *error);
} bl_policy;

BL_API bl_time bl_view_now(const bl_view *view);
BL_API bl_time bl_view_origin(const bl_view *view); /* when the first job arrives */
BL_API bl_plan *bl_view_plan(bl_view *view);
BL_API int32_t bl_view_cores(const bl_view *view); /* of the whole machine */
BL_API uint64_t bl_view_seed(const bl_view *view);

/* The waiting jobs in arrival order, and the running ones in order of start; NULL ends each list.
 * Starting a job moves it to the other list, so take its successor first. */
BL_API const bl_request *bl_view_waiting(const bl_view *view);
BL_API const bl_request *bl_view_running(const bl_view *view);
BL_API const bl_request *bl_view_next(const bl_request *job);

/* What the job's owner says it is worth if it ends at `end`. It never rises with `end`. */
BL_API double bl_view_value(bl_view *view, const bl_request *job, bl_time end);

/* How often a planned end has moved later or capacity has been lost. When this changes,
 * reservations made before may no longer hold. */
BL_API uint64_t bl_view_disturbances(const bl_view *view);

/* Starts a waiting job if it fits now, for all its planned time, around every reservation. A job's
 * own reservation must be released first. */
BL_API bool bl_view_try_start(bl_view *view, const bl_request *job);

/* The same, but a job that does not fit is an error that ends the run. */
BL_API void bl_view_start(bl_view *view, const bl_request *job);

/* Stops a running job, which loses its work and arrives again after this pass. The policy's `end`
 * hears of it at once. */
BL_API void bl_view_preempt(bl_view *view, const bl_request *job);

/* Asks for a pass at `time` even if nothing happens then. The request lasts until the next pass. */
BL_API void bl_view_wake(bl_view *view, bl_time time);

/* Tells the checker that the job will start by `time`; only wanted while bl_view_is_checked. */
BL_API void bl_view_promise(bl_view *view, const bl_request *job, bl_time time);
BL_API bool bl_view_is_checked(const bl_view *view);

#endif
