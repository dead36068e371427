/* What an implementation of the plan provides, and the part of it that only the engine uses.
 *
 * A run's plan is a stack. Each layer answers what it can and asks the one below for the rest:
 *
 *     guard         only for policies from outside: catches misuse     (sim/engine/guard.c)
 *     machine-wide  only with such resources or a cap: a profile each  (machine_wide.c)
 *     base          a pool of processors, or a cluster of nodes        (pool.c, cluster/) */
#ifndef BL_SIM_PLAN_PLAN_TYPE_H
#define BL_SIM_PLAN_PLAN_TYPE_H

#include "batchlab/plan.h"
#include "sim/machine.h"
#include "sim/obstacle.h"

/* Which slots will do. */
typedef struct bl_terms {
    bl_time from, latest; /* for the start; a `from` in the past means now */
    bl_time resolution;   /* as for bl_plan_fence; 0 to take only what the job needs */
    /* If not NULL, a cluster may only give the job these, and only at `from`. */
    const bl_parcels *pinned;
    /* For reserving only: the job is running already, so it gets the present, and on a cluster
     * `pinned`, whatever else is planned there. */
    bool is_forced;
    /* For reserving only: the job starts in the slot, and so needs no more power than it draws
     * there. One that is under way gets that whatever the cap. */
    bool starts, is_under_way;
} bl_terms;

typedef struct bl_plan_type {
    /* Every layer has these, which are as in batchlab/plan.h. None is given a slot that starts at
     * BL_NEVER. */
    bl_time (*earliest)(bl_plan *plan, const bl_request *job, const bl_terms *terms);
    bool (*reserve)(bl_plan *plan, const bl_request *job, const bl_terms *terms, bl_slot *slot);
    void (*release)(bl_plan *plan, const bl_request *job, const bl_slot *slot);
    size_t (*improve)(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count);
    void (*save)(bl_plan *plan);
    void (*restore)(bl_plan *plan);
    void (*exclude)(bl_plan *plan, uint32_t queue); /* BL_ANY_QUEUE readmits all */
    /* Frees this layer only. */
    void (*destroy)(bl_plan *plan);

    /* The engine calls these below the guard, which lacks them. */

    /* Whether the job would fit on the empty machine. */
    bool (*can_hold)(bl_plan *plan, const bl_request *job);
    /* BL_OUTRANKED if all that the job needs is free at this instant, or else what it lacks. If it
     * lacks several things, machine-wide ones are named first, then GPUs, cores, memory, and
     * the extras on nodes. Power is named only if nothing else is lacking. */
    bl_obstacle (*obstacle)(bl_plan *plan, const bl_request *job);
    /* Moves a running job's planned end, whatever has been reserved behind it. */
    void (*move_end)(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end);
    /* Moves the present on. */
    void (*advance)(bl_plan *plan, bl_time now);

    /* Only a base has these. */
    int32_t (*free_cores)(const bl_plan *plan);
    bl_room (*room)(const bl_plan *plan);
    /* Takes nodes out, whatever is planned there. A reservation must outlast the plan. */
    void (*close)(bl_plan *plan, const bl_outage *outage);
    /* Where a slot is, until it is released. NULL on a pool. */
    const bl_parcels *(*parcels)(const bl_plan *plan, const bl_slot *slot);
    /* Where `earliest` has just found room, until the next call. A pool lacks it. */
    const bl_parcels *(*found)(const bl_plan *plan);
} bl_plan_type;

/* The first member of every layer. */
struct bl_plan {
    const bl_plan_type *type;
    bl_plan *below; /* NULL for a base */
    bl_plan *base;  /* itself for a base */

    /* Only the base's count. */
    bl_time now;
    bool out_of_memory; /* once set, answers are unreliable and the engine ends the run */
};

/* A pool of interchangeable processors. */
bl_plan *bl_pool_plan(int32_t cores, bl_error *error);

/* A cluster of nodes. It borrows `kinds`, which may grow meanwhile, and their setup. */
struct bl_kinds;
bl_plan *bl_cluster_plan(const struct bl_kinds *kinds, bl_error *error);

/* Adds the machine-wide resources of the kinds' machine on top of `base`, which is returned as it
 * is if the machine has no extras and `power` is NULL. It takes over `base` even if it fails; that
 * may be NULL, from a failure. */
struct bl_power_plan;
bl_plan *bl_machine_wide_plan(bl_plan *base, const struct bl_kinds *kinds,
                              struct bl_power_plan *power, bl_error *error);

/* Frees this layer and all below it. Accepts NULL. */
static inline void bl_plan_destroy(bl_plan *plan)
{
    for (bl_plan *below; plan; plan = below) {
        below = plan->below;
        plan->type->destroy(plan);
    }
}

static inline const bl_parcels *bl_plan_parcels(const bl_plan *plan, const bl_slot *slot)
{
    return plan->base->type->parcels(plan->base, slot);
}

/* The slot that the terms give a job that would start at `start`. */
static inline bl_slot bl_terms_slot(const bl_terms *terms, const bl_request *job, bl_time start)
{
    if (!terms->resolution || start == BL_NEVER)
        return (bl_slot){.start = start, .end = start + job->planned};
    bl_time end = start + job->planned + terms->resolution - 1;
    return (bl_slot){.start = start - start % terms->resolution - 1,
                     .end = end - end % terms->resolution};
}

#endif
