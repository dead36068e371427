/* Consecutive nodes whose futures are the same are kept as one bank, so that a wide job costs what
 * a narrow one does. The first node of a bank leads it: it has the steps for all, and only it shows
 * in the tree. A change cuts banks at its edges, and joins them again if they have come to be
 * equal.
 *
 *     idle                 [0 1 2 3 4 5 6 7]
 *     A takes 0 to 2       [0 1 2] [3 4 5 6 7]
 *     B takes 3 and 4      [0 1 2] [3 4] [5 6 7]
 *     B ends               [0 1 2] [3 4 5 6 7]
 *
 * Nodes that can differ in more than their steps are "kept apart", and never joined. */
#ifndef BL_SIM_PLAN_CLUSTER_BANKS_H
#define BL_SIM_PLAN_CLUSTER_BANKS_H

#include "sim/plan/cluster/state.h"

static inline int32_t bl_bank_leader(const bl_cluster *cluster, int32_t node)
{
    return cluster->nodes[node].led > 0 ? node : bl_bits_last_up_to(cluster->leaders, node);
}

/* A loop that declares `leader` for each bank that has any of the `count` nodes from `first`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `leader` is a name that is being declared. */
#define BL_EACH_BANK(leader, cluster, first, count)                                                \
    for (int32_t leader = bl_bank_leader(cluster, first); (leader) < (first) + (count);            \
         (leader) += (cluster)->nodes[leader].led)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes one bank of a group that has just been built. */
void bl_banks_open(bl_cluster *cluster, int32_t first, int32_t count);

/* Makes a bank begin at the node for good. It may be the one past the last. */
void bl_banks_keep_apart(bl_cluster *cluster, int32_t node);

/* Adds `sign` x the parcel's amount on each of its nodes, over what is left of [start, end). */
void bl_banks_change(bl_cluster *cluster, const bl_parcel *parcel, bl_time start, bl_time end,
                     int sign);

#endif
