/* queuing.h, starting.h and stopping.h say what each of a job's transitions (live.h) does to the
 * plan, the limits and the schedule, and what the policy is told of it. Their failures go to the
 * engine's error. These are the steps that they share. */
#ifndef BL_SIM_ENGINE_LIFECYCLE_H
#define BL_SIM_ENGINE_LIFECYCLE_H

#include "sim/engine/state.h"

/* When the job is cancelled if it is waiting then; BL_NEVER for most. */
static inline bl_time bl_engine_patience_ends(const bl_view *engine, const bl_request *request)
{
    const bl_job *job = &engine->setup.jobs[request->index];
    return job->flags & BL_JOB_IMPATIENT ? request->submit + job->patience : BL_NEVER;
}

/* Where a job on a cluster is or, while it is suspended and so has no slot, last was. */
static inline bl_parcels bl_engine_parcels(const bl_view *engine, const bl_live_job *job)
{
    const bl_schedule *schedule = &engine->schedule;
    return job->stage == BL_PAUSED
               ? bl_schedule_parcels(schedule, schedule->placements[job->request.index])
               : *bl_plan_parcels(engine->plan, &job->slot);
}

static inline void bl_engine_count_waiting(bl_view *engine, const bl_live_job *job, int sign)
{
    if (job->request.limit_class)
        bl_limiter_count_waiting(&engine->limiter, job->request.limit_class, sign);
}

static inline void bl_engine_count_running(bl_view *engine, const bl_live_job *job, int sign)
{
    engine->changes++;
    engine->busy_cores += sign * engine->setup.jobs[job->request.index].cores;
    if (job->request.limit_class)
        bl_limiter_count_running(&engine->limiter, job->request.limit_class, sign);
}

/* A job that was running at its cancel time goes on, even if it is interrupted at that instant. */
static inline bool bl_engine_may_be_cancelled(const bl_view *engine, uint32_t index,
                                              bl_time patience_ends)
{
    const bl_outcome *last = &engine->schedule.outcomes[index];
    bl_time idle_since = last->fate == BL_UNDECIDED ? engine->now : last->end;
    return patience_ends != BL_NEVER && patience_ends > idle_since;
}

static inline void bl_engine_end_pause(bl_view *engine, const bl_live_job *job)
{
    bl_setback *setback = &engine->schedule.setbacks[job->request.index];
    setback->paused = engine->now - job->began - job->ran;
    setback->resumed = engine->now;
}

#endif
