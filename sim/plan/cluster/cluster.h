/* The plan for a cluster of nodes: its state, shared by the files of this folder. */
#ifndef BL_SIM_PLAN_CLUSTER_CLUSTER_H
#define BL_SIM_PLAN_CLUSTER_CLUSTER_H

#include "base/heap.h"
#include "sim/plan/cluster/node_tree.h"
#include "sim/plan/cluster/split.h"
#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"

typedef struct bl_cluster_group {
    int32_t first;
    bl_resources capacity;
    bool withdrawn;
    bl_node_tree tree;
    bl_probe probe; /* of the search under way */
} bl_cluster_group;

typedef struct bl_stay {
    bl_slot slot;
    bl_tenant tenant;
} bl_stay;

typedef BL_VEC(bl_stay) bl_stays;

typedef struct bl_cluster_node {
    uint32_t group;
    int32_t offer; /* in the search under way; 0 outside one */
    BL_VEC(const bl_outage *) reserved_for_others;
    bl_stays stays; /* only under pairing */
} bl_cluster_node;

/* Where a reservation or a running job is. */
typedef struct bl_placement {
    bl_allotments allotments; /* by rising node */
    bool exclusive;
    int32_t cores_now;   /* what it takes off `free_cores` */
    uint64_t gains_seen; /* no gain before this one can improve it */
    uint32_t next_unused;
} bl_placement;

/* Something was given back on a node, up to a time. */
typedef struct bl_gain {
    int32_t node;
    bl_time until;
} bl_gain;

typedef struct bl_cluster {
    bl_plan plan;
    const bl_machine *machine;
    const bl_kinds *kinds;
    const bl_interference *pairing; /* NULL unless sharing is BL_PAIRED */
    int32_t free_cores; /* too high while an outage or a reservation made earlier is under way */
    bl_cluster_group *groups;
    bl_cluster_node *nodes;
    bl_steps *steps; /* by node */

    BL_VEC(bl_placement) placements; /* the first is never used */
    uint32_t unused_placement;

    bl_gain *gains; /* a ring of the latest */
    uint64_t gain_count, gain_mask;
    size_t future_placements; /* made for a later time */
    bl_time closed_until;     /* the end of the last outage */

    bool saving;
    BL_VEC(bl_slot) since_save;

    /* For searches. */
    bl_allotments found;
    bl_heap events;
    BL_VEC(int32_t) offering;
    BL_VEC(bl_tenant) tenants;
    BL_VEC(bl_harm) harms;
} bl_cluster;

/* The job's earliest start, or BL_NEVER if after `latest`. Its allotments are left in `found`. */
bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, bl_time latest);

/* Whether the node could take a piece of the job at some start up to `latest`. */
bool bl_cluster_node_could_help(const bl_cluster *cluster, int32_t node, const bl_request *job,
                                const bl_split *split, bl_time latest);

bool bl_cluster_can_hold(const bl_cluster *cluster, const bl_request *job);

/* Under pairing, who stays on each node and when. A stay that ends at its start is removed. */
void bl_pairing_add(bl_cluster *cluster, const bl_request *job, const bl_slot *slot);
void bl_pairing_set_end(bl_cluster *cluster, const bl_slot *slot, bl_time end);

/* 0 if the job may join the node at `start`; else a time before which it may not. */
bl_time bl_pairing_barred_until(bl_cluster *cluster, const bl_request *job, int32_t node,
                                bl_time start);

#endif
