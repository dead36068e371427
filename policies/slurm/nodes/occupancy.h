/* What is free on each node at present, in a form that is quick to change and to change back. To
 * predict a start, Slurm takes running jobs off the nodes one after another.
 *
 * A node is idle, roomy (in use, with cores to spare) or neither. A job that fills its nodes
 * changes only their bits, so its cost does not grow with their number.
 *
 * Jobs that oversubscribe have their nodes to themselves, as a "crowd" that may overdraw the cores.
 * Slurm packs a crowd into rows that each fit the node; here only its total is limited. */
#ifndef BL_POLICIES_SLURM_NODES_OCCUPANCY_H
#define BL_POLICIES_SLURM_NODES_OCCUPANCY_H

#include "base/bits.h"
#include "policies/slurm/residents.h"
#include "sim/select/selector.h"

typedef struct bl_crowd {
    int32_t jobs, crowding;
} bl_crowd;

typedef struct bl_occupancy {
    const bl_machine *machine;
    bool has_overlaps; /* cores may be overdrawn, by a crowd or over a suspended job */
    bl_crowd *crowds;  /* by node; NULL unless jobs may oversubscribe */
    bl_bits *idle, *roomy;
    bl_resources *free;    /* by node; only good for one that is idle or roomy */
    uint32_t *group;       /* by node */
    int32_t **extras_used; /* by extra, then node; NULL for one that is machine-wide */
    int32_t **queue_cores; /* by queue, then node; NULL unless it has `max_cores_per_node` */
    size_t queue_count;
} bl_occupancy;

/* It must be freed even if this fails. */
bool bl_occupancy_init(bl_occupancy *occupancy, const bl_surroundings *site, bool suspends,
                       bl_error *error);
void bl_occupancy_free(bl_occupancy *occupancy);

/* Puts a resident on its nodes (1) or takes it off (-1): all of it, or as suspension does, only its
 * cores. */
void bl_occupancy_count(bl_occupancy *occupancy, const bl_resident *resident, const bl_kind *kind,
                        int sign, bool only_cores);

/* Likewise for the amounts of one parcel. No cores may be overdrawn. */
void bl_occupancy_count_parcel(bl_occupancy *occupancy, const bl_parcel *parcel, int sign);

static inline const bl_resources *bl_occupancy_capacity(const bl_occupancy *occupancy, int32_t node)
{
    return &occupancy->machine->groups.items[occupancy->group[node]].each;
}

static inline bl_resources bl_occupancy_free_on(const bl_occupancy *occupancy, int32_t node)
{
    bool is_filled = occupancy->free[node].cores == bl_occupancy_capacity(occupancy, node)->cores &&
                     !bl_bits_has(occupancy->idle, node);
    return is_filled ? (bl_resources){0} : occupancy->free[node];
}

/* A first test of a node, without branches, since its outcome cannot be foreseen. */
static inline bool bl_occupancy_may_serve(const bl_resources *free, const bl_resources *least)
{
    return ((int64_t)(free->cores - least->cores) | (free->gpus - least->gpus) |
            (free->memory - least->memory)) >= 0;
}

/* Offers the selector, which has just begun, what the allowed nodes have free for a job in `queue`
 * or, with `if_empty`, all that they have. */
void bl_occupancy_offer(const bl_occupancy *occupancy, bl_selector *selector, uint32_t queue,
                        const bl_bits *allowed, bool if_empty);

/* Likewise for a kind that oversubscribes, but with the cores that it could share too. */
void bl_occupancy_offer_shared(const bl_occupancy *occupancy, bl_selector *selector, uint32_t queue,
                               const bl_bits *allowed);

#endif
