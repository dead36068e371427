/* How a job divides among nodes.
 *
 * A job with a node count has one piece for each node: its totals split evenly, the remainders
 * going to the first pieces. Any other job has a piece for each core, or for each GPU if it has
 * some, and a node takes as many as it has room for, with the other resources in proportion,
 * rounded up. */
#ifndef BL_SIM_PLAN_CLUSTER_SPLIT_H
#define BL_SIM_PLAN_CLUSTER_SPLIT_H

#include "batchlab/request.h"
#include "sim/plan/cluster/node.h"

/* A job that is being placed, node by node. */
typedef struct bl_split {
    bl_resources total;
    bl_resources least; /* what a node must have free to take any piece */
    int32_t pieces, placed;
    bool one_per_node;

    /* With a node count: the sizes of the pieces, largest first, and how many are left of each. */
    struct bl_piece_size {
        bl_resources size;
        int32_t left;
    } sizes[4];

    size_t size_count;
} bl_split;

void bl_split_init(bl_split *split, const bl_shape *shape);

/* How many pieces a node with `available` could take at most. */
int32_t bl_split_offer(const bl_split *split, const bl_resources *available);

/* Gives the first of these nodes, which each have `amount` free, what they can take of the pieces
 * that are left. Returns as many of them as got the same, with what that is; perhaps none. */
bl_parcel bl_split_take(bl_split *split, const bl_parcel *available);

#endif
