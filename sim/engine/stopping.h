/* How a job leaves the machine or the queue, for a while or for good; see lifecycle.h. */
#ifndef BL_SIM_ENGINE_STOPPING_H
#define BL_SIM_ENGINE_STOPPING_H

#include "sim/engine/state.h"

/* A running job reaches its true end. */
bool bl_engine_finish(bl_view *engine, bl_live_job *job);

/* A running job is taken off the machine, losing its unsaved work or keeping it. One that loses it
 * arrives again at `requeue_at`, or is over if that is BL_NEVER. */
bool bl_engine_interrupt(bl_view *engine, bl_live_job *job, bl_fate cause, bl_time requeue_at);
bool bl_engine_suspend(bl_view *engine, bl_live_job *job);

/* What a job that has departed left taken comes free. */
void bl_engine_clear(bl_view *engine, bl_live_job *job);

/* A waiting job that the policy does not have, or no longer has, can never run. */
bool bl_engine_reject(bl_view *engine, bl_live_job *job, bl_obstacle obstacle);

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

#endif
