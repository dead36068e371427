/* The state of the plan for a cluster, shared by the files of this folder.
 *
 * Each bank of like nodes (banks.h) has steps of what is free over time (node.h), and each group
 * has a tree over them (node_tree.h). search.c finds where a job fits, split.h says how it divides
 * among the nodes, and cluster.c does the bookkeeping. Besides a lack of cores, memory or GPUs, a
 * node can be "barred" to a job for a while: by another's reservation, by a neighbour that it would
 * hurt (pairing.h), or by a lack of an extra resource. */
#ifndef BL_SIM_PLAN_CLUSTER_STATE_H
#define BL_SIM_PLAN_CLUSTER_STATE_H

#include "base/bits.h"
#include "base/heap.h"
#include "sim/plan/cluster/node_tree.h"
#include "sim/plan/cluster/split.h"
#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"
#include "sim/plan/profile.h"
#include "sim/select/selector.h"

typedef struct bl_cluster_group {
    int32_t first;
    bl_resources capacity;
    bool excluded; /* see bl_plan_exclude */
    bl_node_tree tree;
    bl_probe probe; /* of the search under way */
} bl_cluster_group;

/* A job, running or reserved, as its neighbours on one node see it. */
typedef struct bl_neighbour {
    bl_slot slot;
    bl_tenant tenant;
} bl_neighbour;

typedef BL_VEC(bl_neighbour) bl_neighbour_list;

typedef struct bl_cluster_node {
    uint32_t group;
    int32_t led;        /* how many nodes it leads; 0 if it is led */
    bool is_kept_apart; /* from the node before it */
    int32_t offer; /* the pieces that each could take, in the search under way; 0 outside one */
    BL_VEC(const bl_outage *) reserved_for_others;
    bl_neighbour_list neighbours; /* only under pairing */
} bl_cluster_node;

/* Where a reservation or a running job is. */
typedef struct bl_placement {
    bl_parcels parcels;
    uint32_t kind;
    bl_resources least; /* that a node must have free to take any piece of the job */
    bool exclusive;
    int32_t cores;
    int32_t cores_now; /* what it takes off `free_cores` */
    bl_time start, end;
    uint64_t gains_seen; /* no gain before this one can improve it */
    uint32_t next_unused;
} bl_placement;

/* Something was given back on some nodes of one group, for a time. */
typedef struct bl_node_gain {
    int32_t node, count;
    bl_time from, until;
} bl_node_gain;

/* See draft.h. */
typedef struct bl_slot_draft {
    bl_slot slot; /* its placement is 0 if there is none */
    bool takes_all_cores;
    /* At its start, it has every free core of its groups' nodes before this. */
    int32_t first_spared;
    /* Unless they are 0, no job of this kind that overlaps it can have so many cores now. */
    int32_t refused_cores;
    uint32_t refused_kind;
} bl_slot_draft;

typedef struct bl_cluster {
    bl_plan plan;
    const bl_machine *machine;
    const bl_kinds *kinds;
    const bl_interference *pairing; /* NULL unless sharing is BL_PAIRED */
    int32_t free_cores; /* too high while an outage or a reservation made earlier is under way */
    bl_cluster_group *groups;
    bl_cluster_node *nodes; /* with one more at the end, which is kept apart */
    bl_bits *leaders;
    bl_steps *steps; /* by node */
    /* For each of the machine's extras that is on nodes, steps by node whose `cores` count it. */
    bl_steps **extra_steps;

    BL_VEC(bl_placement) placements; /* the first is never used */
    uint32_t unused_placement;

    bl_profile unheld;   /* read it through unheld.h */
    size_t unheld_lease; /* the changes until it lapses; 0 if it has */
    bl_time overbooked_until;
    bl_slot_draft draft;

    bl_node_gain *gains; /* a ring, with room for twice as many as there are nodes */
    uint64_t gain_count, gain_mask;
    size_t future_placements; /* made for a later time */
    bl_time closed_until;     /* the end of the last outage */

    bool saving;
    BL_VEC(bl_slot) since_save;

    /* The reservation that was last improved or, if a selector placed it, released. */
    struct {
        uint64_t order;
        uint32_t kind;
        bl_time start;
        bl_parcels parcels;
    } given_up;

    /* For searches. */
    size_t ignored_extras; /* so many of a kind's last extras are taken to be free */
    bl_parcels found, gained;
    bl_resources found_least;
    bl_heap events;
    BL_VEC(int32_t) offering;
    BL_VEC(bl_tenant) tenants;
    BL_VEC(bl_harm) harms;
    bl_selector selector;
} bl_cluster;

static inline const bl_kind *bl_cluster_kind(const bl_cluster *cluster, uint32_t kind)
{
    return &cluster->kinds->kinds.items[kind];
}

/* What a node of the group must have free to take any piece of a job. */
static inline bl_resources bl_cluster_need(const bl_cluster_group *group, const bl_kind *kind,
                                           const bl_resources *least)
{
    return (bl_resources){kind->exclusive ? group->capacity.cores : least->cores, least->gpus,
                          least->memory};
}

/* Whether the job takes any free core at all, node after node, until it has enough. */
static inline bool bl_cluster_takes_all_cores(const bl_cluster *cluster, const bl_request *job)
{
    const bl_kind *kind = bl_cluster_kind(cluster, job->shape.kind);
    return !job->shape.nodes && !job->shape.gpus && !job->shape.memory && !kind->exclusive &&
           !kind->selects && kind->on_nodes.count == 0 && !cluster->pairing &&
           cluster->closed_until <= cluster->plan.now;
}

/* Holding all of a node's cores keeps every other job off it. */
static inline bl_parcel bl_cluster_held(const bl_cluster *cluster, const bl_placement *placement,
                                        bl_parcel parcel)
{
    if (placement->exclusive)
        parcel.amount.cores = cluster->groups[cluster->nodes[parcel.node].group].capacity.cores;
    if (bl_cluster_kind(cluster, placement->kind)->crowding > 1)
        parcel.amount.cores = 0;
    return parcel;
}

/* Adds nodes of one group to those found, as part of the last parcel if they continue it. */
static inline void bl_cluster_add_found(bl_cluster *cluster, bl_parcel parcel)
{
    bl_parcels *found = &cluster->found;
    bl_parcel *last = &found->items[found->count - (found->count > 0)];
    if (found->count > 0 && last->node + last->count == parcel.node &&
        cluster->nodes[last->node].group == cluster->nodes[parcel.node].group &&
        bl_resources_equal(&last->amount, &parcel.amount))
        last->count += parcel.count;
    else
        found->items[found->count++] =
            (bl_parcel){parcel.node,
                        parcel.count,
                        {parcel.amount.cores, parcel.amount.gpus, parcel.amount.memory}};
}

static inline bl_steps *bl_cluster_extra_steps(const bl_cluster *cluster, uint32_t resource,
                                               int32_t node)
{
    return &cluster->extra_steps[resource - BL_FIRST_EXTRA][node];
}

#endif
