/* The interface of models of how jobs that share a node slow each other. */
#ifndef BL_SIM_INTERFERENCE_H
#define BL_SIM_INTERFERENCE_H

#include "sim/machine.h"

/* How many resources a model may tell apart. */
#define BL_CONTENDED 3

/* A job on one of its nodes. */
typedef struct bl_tenant {
    uint32_t app; /* the model's own number */
    int32_t priority;
    bl_resources amount;
} bl_tenant;

/* The extra time that each resource costs, as a fraction of the time alone. A job's slowdown is 1
 * plus the sum, over the resources, of the worst among its nodes. */
typedef struct bl_harm {
    double of[BL_CONTENDED];
} bl_harm;

typedef struct bl_interference {
    const void *model;
    /* Called from many threads, only for two or more tenants, who are in order of start. */
    void (*assess)(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms);
    const uint32_t *apps;  /* by the run's jobs */
    bool stretches_limits; /* whether a limit counts work done rather than elapsed time */
    double slowdown_limit; /* under BL_PAIRED, the most that one node may slow a job, such as 1.1 */
} bl_interference;

/* No model may speed a job up more than tenfold, or slow it more than a thousandfold. */
static inline double bl_slowdown(const bl_harm *harm)
{
    double slowdown = 1;
    for (size_t r = 0; r < BL_CONTENDED; r++)
        slowdown += harm->of[r];
    return slowdown > 0.1 ? BL_MIN(slowdown, 1000) : 0.1;
}

#endif
