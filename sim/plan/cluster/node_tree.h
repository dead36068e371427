/* A binary tree over one group of nodes, whose summaries let a search skip nodes that cannot help.
 *
 * Branch 1 is the root, branch b covers 2b and 2b + 1, and node i of the group is branch
 * `leaves` + i. Each branch sums up the best that any of its nodes offers. With four nodes:
 *
 *     branch 1                      6 cores now
 *     branches 2, 3         2 cores now       6 cores now
 *     branches 4 to 7       0       2         6       1        (nodes 0 to 3)
 *
 * A search for 4 cores skips branch 2 with both its nodes, and goes by branch 3 to node 2.
 *
 * A summary may promise more than any one node has, but never less. So "no" is certain, while "yes"
 * must be confirmed on the node's own steps. A node without steps offers nothing. There are two
 * summaries: one of the present, for jobs that are to start now, and one of the future, for
 * reservations. A change to a node only marks the branches above it as stale, and they are worked
 * out again when a search next needs them. */
#ifndef BL_SIM_PLAN_CLUSTER_NODE_TREE_H
#define BL_SIM_PLAN_CLUSTER_NODE_TREE_H

#include "sim/plan/cluster/node.h"

enum {
    BL_CORE_LEVELS = 8,
    BL_GPU_LEVELS = 4,
    BL_OFFER_GPU_LEVELS = 3 /* so that an offer fills two vector registers */
};

/* The best that some nodes offer. One maximum for each resource would pair one node's spare cores
 * with another's spare memory, so memory is also kept for each level of free cores, and both for 1,
 * 2 and 4 free GPUs. Memory is in coarse units, and is -1 where no node has so many cores. */
typedef union bl_best_offer {
    struct {
        int16_t memory[BL_CORE_LEVELS];
        int16_t cores, gpus;
        int16_t cores_with_gpus[BL_OFFER_GPU_LEVELS], memory_with_gpus[BL_OFFER_GPU_LEVELS];
    };

    int16_t all[BL_CORE_LEVELS + 2 + 2 * BL_OFFER_GPU_LEVELS];
} bl_best_offer;

/* A node with a reservation ahead can offer more to a job that ends before that "drop" than to one
 * that lasts beyond it, so the two are kept apart. */
typedef struct bl_present_summary {
    bl_time stale_at;      /* when some node's present step ends; 0 after a change */
    bl_time drop;          /* the latest time at which a node first has less free than now */
    bl_best_offer brief;   /* now, of the nodes that have such a drop */
    bl_best_offer lasting; /* beyond each node's drop */
} bl_present_summary;

/* The earliest times at which some node has each level of cores, or 1, 2, 4 or 8 GPUs, free. */
typedef struct bl_future_summary {
    bool fresh;

    struct bl_opening {
        bl_time first;
        bl_time lasting;     /* from when it stays free for good */
        bl_time longest_gap; /* of those before that */
    } cores[BL_CORE_LEVELS];

    bl_time gpus_at[BL_GPU_LEVELS];
} bl_future_summary;

typedef struct bl_node_tree {
    const bl_steps *nodes;
    size_t count, leaves;
    int32_t levels[BL_CORE_LEVELS]; /* rising to a whole node by doubling */
    int memory_shift;               /* from bytes to the coarse units */
    bl_present_summary *present;
    bl_future_summary *future;
} bl_node_tree;

/* A need in the terms of the summaries. */
typedef struct bl_probe {
    bl_resources need;
    bl_time duration;
    int16_t cores, gpus, memory;
    size_t core_level, gpu_level;
} bl_probe;

/* It must be freed even if this fails. */
bool bl_node_tree_init(bl_node_tree *tree, const bl_steps *nodes, size_t count,
                       const bl_resources *each, bl_error *error);
void bl_node_tree_free(bl_node_tree *tree);

/* Call after each change to a node's steps. */
void bl_node_tree_touch(bl_node_tree *tree, size_t node);

/* Call before the questions below. */
void bl_node_tree_update_present(bl_node_tree *tree, bl_time now);
void bl_node_tree_update_future(bl_node_tree *tree, bl_time now);

void bl_node_tree_aim(const bl_node_tree *tree, const bl_resources *need, bl_time duration,
                      bl_probe *probe);

static inline bool bl_offer_may_cover(const bl_best_offer *offer, const bl_probe *probe)
{
    bool may = (offer->memory[probe->core_level] >= probe->memory) & (offer->cores >= probe->cores);
    if (probe->gpus == 0)
        return may;
    size_t level = BL_MIN(probe->gpu_level, BL_OFFER_GPU_LEVELS - 1);
    return may & (offer->gpus >= probe->gpus) & (offer->cores_with_gpus[level] >= probe->cores) &
           (offer->memory_with_gpus[level] >= probe->memory);
}

/* False if no node of the branch has the need free from now until `end`. */
static inline bool bl_node_tree_may_fit_now(const bl_node_tree *tree, size_t branch,
                                            const bl_probe *probe, bl_time end)
{
    const bl_present_summary *summary = &tree->present[branch];
    return bl_offer_may_cover(&summary->lasting, probe) ||
           (summary->drop >= end && bl_offer_may_cover(&summary->brief, probe));
}

/* No node of the branch has the need free for its duration before this. Only the summary of the
 * future need be up to date. */
static inline bl_time bl_node_tree_not_before(const bl_node_tree *tree, size_t branch,
                                              const bl_probe *probe)
{
    const bl_future_summary *summary = &tree->future[branch];
    bl_time gpus_at = probe->need.gpus > 0 ? summary->gpus_at[probe->gpu_level] : 0;
    const struct bl_opening *cores = &summary->cores[probe->core_level];
    bl_time cores_at = probe->duration > cores->longest_gap ? cores->lasting : cores->first;
    bl_time not_before = BL_MAX(cores_at, gpus_at);
    /* Only the present summary knows of memory. If it is stale, its time is in the past. */
    const bl_present_summary *present = &tree->present[branch];
    if (probe->memory > 0 && present->stale_at > not_before &&
        !bl_offer_may_cover(&present->lasting, probe) &&
        !bl_offer_may_cover(&present->brief, probe))
        return present->stale_at;
    return not_before;
}

#endif
