/* The plan: what is free from now on, given running jobs' planned ends and all reservations.
 *
 * A policy asks when a job fits and reserves it there. The plan chooses the nodes and counts every
 * resource, licences included, so one policy serves a pool of processors and a cluster alike. Every
 * job is planned for `job->planned`.
 *
 * Ownership and lifetime: the plan is the view's. Requests and slots are the caller's, and the plan
 *   keeps no pointer to them. A request may be a copy, with another `planned` if need be.
 * Threads: as for the view.
 * Failure: as for the view, in batchlab/policy.h. It is misuse to pass a NULL request or slot, a
 *   request whose shape or planned time no job could have, or a slot that is not a standing
 *   reservation of that shape. A NULL plan, like a NULL view, has no run to end, and crashes. */
#ifndef BATCHLAB_PLAN_H
#define BATCHLAB_PLAN_H

#include "batchlab/error.h"
#include "batchlab/request.h"

typedef struct bl_plan bl_plan;

/* A reservation over [start, end). It may be copied, but not changed. */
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

/* No more cores than this are free at this instant. Neither function can fail. */
BL_API int32_t bl_plan_free_cores(const bl_plan *plan);
BL_API bl_room bl_plan_room(const bl_plan *plan);

/* The earliest time at which the job fits, or BL_NEVER if that is after `latest`. A job that a
 * limit holds never fits. */
BL_API bl_time bl_plan_earliest(bl_plan *plan, const bl_request *job, bl_time latest);

/* Reserves the job's earliest slot. If that is after `latest`, reserves nothing, sets the slot's
 * start to BL_NEVER and returns false. A reservation lasts until it is released. */
BL_API bool bl_plan_reserve(bl_plan *plan, const bl_request *job, bl_time latest, bl_slot *slot);

/* The same, but as coarsely as a production scheduler plans: it takes whole nodes, from just before
 * the multiple of `resolution` at or before the job's start until the one at or after its end.
 * `resolution` must be from a millisecond to a year. */
BL_API bool bl_plan_fence(bl_plan *plan, const bl_request *job, bl_time latest, bl_time resolution,
                          bl_slot *slot);

/* Ends a reservation, once. It does nothing for a slot that starts at BL_NEVER. */
BL_API void bl_plan_release(bl_plan *plan, const bl_request *job, const bl_slot *slot);

/* Takes a reservation out and puts it back at its earliest slot. A slot that starts at BL_NEVER is
 * simply reserved. */
BL_API void bl_plan_improve(bl_plan *plan, const bl_request *job, bl_slot *slot);

/* The same for `count` equal jobs that each hold this slot, which can only be on a pool. It moves
 * one or more of them to where the first would go, sets `slot` to theirs, and returns how many. The
 * others keep the old slot. */
BL_API size_t bl_plan_improve_many(bl_plan *plan, const bl_request *job, bl_slot *slot,
                                   size_t count);

/* For trying out schedules: restoring drops all that was reserved since saving, and may be done
 * many times. In between, the plan may only be asked and reserved on. Restoring is misuse if time
 * has passed since saving, or anything was released, improved, started or stopped. */
BL_API void bl_plan_save(bl_plan *plan);
BL_API void bl_plan_restore(bl_plan *plan);

/* Keeps every job from starting now on the nodes of a queue, given by its number. On a pool that is
 * all of them. It is misuse to end the pass before bl_plan_readmit has opened them all again. */
BL_API void bl_plan_exclude(bl_plan *plan, uint32_t queue);
BL_API void bl_plan_readmit(bl_plan *plan);

#endif
