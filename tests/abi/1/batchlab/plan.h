/* The plan: what is free from now on, given running jobs' planned ends and all reservations.
 *
 * A policy asks when a job fits and reserves it there. The plan chooses the nodes, so one policy
 * serves a pool of processors and a cluster alike. Every job is planned for `job->planned`. */
#ifndef BATCHLAB_PLAN_H
#define BATCHLAB_PLAN_H

#include "batchlab/error.h"
#include "batchlab/request.h"

typedef struct bl_plan bl_plan;

/* A reservation over [start, end). */
typedef struct bl_slot {
    bl_time start, end;
    uint32_t placement; /* the plan's own handle */
} bl_slot;

/* A quick bound on what could start now; a job within it may still not fit. */
typedef struct bl_room {
    int32_t cores;
    bl_time horizon;      /* a job planned for longer than this ... */
    int32_t cores_beyond; /* ... can have at most this many cores */
} bl_room;

/* The longest that a job of `cores` could be planned for and start now; 0 if it cannot. */
static inline bl_time bl_room_longest(const bl_room *room, int32_t cores)
{
    return cores > room->cores ? 0 : cores > room->cores_beyond ? room->horizon : BL_NEVER;
}

/* No more cores than this are free at this instant. */
BL_API int32_t bl_plan_free_cores(const bl_plan *plan);
BL_API bl_room bl_plan_room(const bl_plan *plan);

/* The earliest time at which the job fits, or BL_NEVER if that is after `latest`. */
BL_API bl_time bl_plan_earliest(bl_plan *plan, const bl_request *job, bl_time latest);

/* Reserves the job's earliest slot. If that is after `latest`, reserves nothing, sets the slot's
 * start to BL_NEVER and returns false. A reservation lasts until it is released. */
BL_API bool bl_plan_reserve(bl_plan *plan, const bl_request *job, bl_time latest, bl_slot *slot);

/* Does nothing for a slot that starts at BL_NEVER. */
BL_API void bl_plan_release(bl_plan *plan, const bl_request *job, const bl_slot *slot);

/* Takes a reservation out and puts it back at its earliest slot. */
BL_API void bl_plan_improve(bl_plan *plan, const bl_request *job, bl_slot *slot);

/* For trying out schedules: restoring drops all that was reserved since saving, and may be done
 * many times. In between, the plan may only be asked and reserved on, and no job may start. */
BL_API void bl_plan_save(bl_plan *plan);
BL_API void bl_plan_restore(bl_plan *plan);

#endif
