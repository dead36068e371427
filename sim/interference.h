/* The interface of models of how jobs that share a node, or a file system, slow each other. */
#ifndef BL_SIM_INTERFERENCE_H
#define BL_SIM_INTERFERENCE_H

#include "sim/machine.h"

/* How many resources a model may tell apart. */
#define BL_CONTENDED 3

/* A job on one of its nodes. */
typedef struct bl_tenant {
    uint32_t app;     /* the model's own number */
    int32_t priority; /* of the queue that it starts in, plus the rank of its QOS */
    bl_resources amount;
} bl_tenant;

/* The extra time that each resource costs, as a fraction of the time alone. A job's slowdown is 1
 * plus the sum, over the resources, of the worst among its nodes. */
typedef struct bl_harm {
    double of[BL_CONTENDED];
} bl_harm;

/* Called from many threads, only for two or more tenants, who are in order of start. */
typedef void bl_assess(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                       size_t count, bl_harm *harms);

/* A running job, to the file system. */
typedef struct bl_storage_client {
    double demand;      /* the fraction of the bandwidth that it moves alone, on average */
    double io_fraction; /* of its time alone */
    double weight;      /* under QoS */
    double slowdown;    /* by its neighbours */
    double harm;        /* what the file system adds to that */
} bl_storage_client;

typedef struct bl_storage {
    /* Adds what a job has on `nodes` like nodes to its client, which begins as all zeros. */
    void (*enrol)(const struct bl_storage *storage, const bl_node_group *node,
                  const bl_tenant *tenant, int32_t nodes, bl_storage_client *client);
    /* Sets the harms of clients that together want more than there is. */
    void (*divide)(bl_storage_client *clients, size_t count);
} bl_storage;

typedef struct bl_interference {
    const void *model;
    bl_assess *assess;
    const uint32_t *apps;  /* by the run's jobs */
    bool stretches_limits; /* whether a limit counts work done rather than elapsed time */
    double slowdown_limit; /* under BL_PAIRED, the most that one node may slow a job, such as 1.1 */
    const bl_storage *storage;          /* NULL if there is always enough of its bandwidth */
    const struct bl_profiles *profiles; /* by which BL_PAIRED predicts; if NULL, by this model */
} bl_interference;

/* No model may speed a job up more than tenfold, or slow it more than a thousandfold. */
static inline double bl_bound_slowdown(double slowdown)
{
    return slowdown > 0.1 ? BL_MIN(slowdown, 1000) : 0.1;
}

static inline double bl_slowdown(const bl_harm *harm)
{
    double slowdown = 1;
    for (size_t r = 0; r < BL_CONTENDED; r++)
        slowdown += harm->of[r];
    return bl_bound_slowdown(slowdown);
}

/* A tenant's priority, which stays in range however high its queue's is. */
static inline int32_t bl_tenant_priority(int32_t of_queue, uint32_t qos_rank)
{
    return (int32_t)BL_MIN((int64_t)of_queue + qos_rank, INT32_MAX);
}

#endif
