/* All that a run's plan knows of a power cap. The engine owns it, and the machine-wide layer of the
 * plan does the planning. */
#ifndef BL_SIM_PLAN_POWER_H
#define BL_SIM_PLAN_POWER_H

#include "sim/plan/headroom.h"
#include "sim/plan/ratings.h"

/* A reservation holds the job's rating, so that it can start then on any nodes. A job that has
 * started holds what it draws on its own. */
typedef struct bl_held_power {
    int32_t amount;
    bool waits_for_nodes;  /* the slot was the earliest that the plan below had */
    uint64_t disturbances; /* the run's, when it was reserved */
} bl_held_power;

typedef struct bl_power_plan {
    bl_ratings ratings;
    bl_headroom headroom;
    /* Whether a slot that cannot move may keep nodes other than those that it would get afresh.
     * That suits a policy that keeps all its reservations; any other counts on the two being alike.
     */
    bool keeps_nodes;
    const uint64_t *disturbances; /* see bl_view_disturbances */
    BL_VEC(bl_held_power) held;   /* by a slot's placement */

    /* If not 0, what the nodes last found for a job would have drawn: more than its rating, and
     * more than was free. Reserving clears it first. */
    int32_t refused;
    bool has_refused; /* ever */
} bl_power_plan;

static inline const bl_rating *bl_rating_of(const bl_power_plan *power, const bl_shape *shape)
{
    return &power->ratings.ratings.items[shape->kind];
}

#endif
