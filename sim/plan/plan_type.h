/* What an implementation of the plan provides, and the part of it that only the engine uses. */
#ifndef BL_SIM_PLAN_PLAN_TYPE_H
#define BL_SIM_PLAN_PLAN_TYPE_H

#include "base/error.h"
#include "batchlab/plan.h"
#include "sim/machine.h"

typedef struct bl_plan_type {
    /* As in plan.h. */
    int32_t (*free_cores)(const bl_plan *plan);
    bl_room (*room)(const bl_plan *plan);
    bl_time (*earliest)(bl_plan *plan, const bl_request *job, bl_time latest);
    bool (*reserve)(bl_plan *plan, const bl_request *job, bl_time latest, bl_slot *slot);
    void (*release)(bl_plan *plan, const bl_request *job, const bl_slot *slot);
    size_t (*improve)(bl_plan *plan, const bl_request *job, bl_slot *slot,
                      size_t count); /* as in site_view.h */
    void (*save)(bl_plan *plan);
    void (*restore)(bl_plan *plan);

    /* As in site_view.h. */
    bool (*fence)(bl_plan *plan, const bl_request *job, bl_time latest, bl_time resolution,
                  bl_slot *slot);
    void (*withdraw)(bl_plan *plan, const bl_queue *queue);

    /* Whether the job would fit on the empty machine. */
    bool (*can_hold)(bl_plan *plan, const bl_request *job);
    /* Moves a running job's planned end, whatever has been reserved behind it. */
    void (*move_end)(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end);
    /* Takes nodes out, whatever is planned there. A reservation must outlast the plan. */
    void (*close)(bl_plan *plan, const bl_outage *outage);
    /* Where a slot is, until it is released. NULL on a pool. */
    const bl_allotments *(*allotments)(const bl_plan *plan, const bl_slot *slot);
    /* Told after `now` has moved on. May be NULL. */
    void (*advance)(bl_plan *plan);
    void (*destroy)(bl_plan *plan);
} bl_plan_type;

/* The first member of every implementation. */
struct bl_plan {
    const bl_plan_type *type;
    bl_time now;
    bool out_of_memory; /* once set, answers are unreliable and the engine ends the run */
};

/* A pool of interchangeable processors. */
bl_plan *bl_pool_plan(int32_t cores, bl_error *error);

/* A cluster of nodes. It borrows both arguments; `kinds` may grow meanwhile. */
struct bl_kinds;
bl_plan *bl_cluster_plan(const bl_machine *machine, const struct bl_kinds *kinds, bl_error *error);

void bl_plan_advance(bl_plan *plan, bl_time now);

/* The slot that bl_plan_fence takes for a job that would start at `start`. */
static inline bl_slot bl_fenced_slot(const bl_request *job, bl_time start, bl_time resolution)
{
    bl_time end = start + job->planned + resolution - 1;
    return (bl_slot){.start = start - start % resolution - 1, .end = end - end % resolution};
}

#endif
