/* What each of a job's transitions (live.h) does to the plan, the limits and the schedule, and what
 * the policy is told of it. Failures go to the engine's error. */
#ifndef BL_SIM_ENGINE_LIFECYCLE_H
#define BL_SIM_ENGINE_LIFECYCLE_H

#include "sim/engine/state.h"

/* A spare job whose request has been filled in and admitted joins the queue. */
bool bl_engine_enqueue(bl_view *engine, bl_live_job *job);

/* The same with no word to anyone, for a job that a branch is about to start. */
void bl_engine_admit(bl_view *engine, bl_live_job *job);

/* A waiting job starts, or a suspended one goes on. Its `slot` has just been reserved. */
bool bl_engine_start(bl_view *engine, bl_live_job *job);

/* Either, if no limit holds the job and the plan fits it now: on `pinned`, unless that is NULL. */
bool bl_engine_try_start(bl_view *engine, bl_live_job *job, const bl_parcels *pinned);

/* A job that awaits its nodes has them up, or else reaches its planned end first. */
bool bl_engine_await_nodes(bl_view *engine, bl_live_job *job);

/* A running job reaches its true end, or else its planned one. */
bool bl_engine_finish(bl_view *engine, bl_live_job *job);
bool bl_engine_extend(bl_view *engine, bl_live_job *job);

/* A running job is taken off the machine, losing its unsaved work or keeping it. One that loses it
 * arrives again at `requeue_at`, or is over if that is BL_NEVER. */
bool bl_engine_interrupt(bl_view *engine, bl_live_job *job, bl_fate cause, bl_time requeue_at);
bool bl_engine_suspend(bl_view *engine, bl_live_job *job);

/* What a job that has departed left taken comes free. */
void bl_engine_clear(bl_view *engine, bl_live_job *job);

/* The policy turns a waiting job away. */
bool bl_engine_refuse(bl_view *engine, bl_live_job *job, const char *reason);

/* The power cap will never again let a waiting job start, or a suspended one go on. */
bool bl_engine_give_up(bl_view *engine, bl_live_job *job);

/* A job's patience runs out. It must be one that bl_engine_can_cancel. */
bool bl_engine_cancel(bl_view *engine, bl_live_job *job);

static inline bool bl_engine_can_cancel(const bl_view *engine, const bl_live_job *job)
{
    return job->stage == BL_WAITING || (job->awaits_nodes && !job->was_paused) ||
           (job->stage != BL_GONE && !job->is_over &&
            engine->setup.jobs[job->request.index].flags & BL_JOB_NEVER_RAN);
}

/* When the job is cancelled if it is waiting then; BL_NEVER for most. */
static inline bl_time bl_engine_patience_ends(const bl_view *engine, const bl_request *request)
{
    const bl_job *job = &engine->setup.jobs[request->index];
    return job->flags & BL_JOB_IMPATIENT ? request->submit + job->patience : BL_NEVER;
}

#endif
