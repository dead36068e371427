/* Where a job is. A wide job has the same on many nodes in a row, so places are kept as parcels of
 * such nodes, and cost no more for a thousand nodes than for one. */
#ifndef BL_SIM_PARCEL_H
#define BL_SIM_PARCEL_H

#include "base/memory.h"
#include "sim/resource.h"

/* What a job has on each of some consecutive nodes of one group. */
typedef struct bl_parcel {
    int32_t node, count;
    bl_resources amount;
} bl_parcel;

/* A job's parcels are in order of node, and do not overlap. */
typedef BL_VEC(bl_parcel) bl_parcels;

/* Loops that declare `parcel`, and `number` for a node. */
/* NOLINTBEGIN(bugprone-macro-parentheses): those arguments are names that are being declared. */
#define BL_EACH_PARCEL(parcel, parcels)                                                            \
    for (const bl_parcel *(parcel) = (parcels).items;                                              \
         (parcel) != (parcels).items + (parcels).count; (parcel)++)
#define BL_EACH_NODE(number, parcel, parcels)                                                      \
    BL_EACH_PARCEL (parcel, parcels)                                                               \
        for (int32_t number = (parcel)->node; (number) < (parcel)->node + (parcel)->count;         \
             (number)++)

/* NOLINTEND(bugprone-macro-parentheses) */

/* For qsort. */
static inline int bl_parcels_by_node(const void *left, const void *right)
{
    return BL_COMPARE(((const bl_parcel *)left)->node, ((const bl_parcel *)right)->node);
}

static inline int32_t bl_parcels_nodes(const bl_parcels *parcels)
{
    int32_t nodes = 0;
    BL_EACH_PARCEL (parcel, *parcels)
        nodes += parcel->count;
    return nodes;
}

/* Whether any of them is among the `count` nodes from `first`. */
static inline bool bl_parcels_meet(const bl_parcels *parcels, int32_t first, int32_t count)
{
    const bl_parcel *last_before_end = parcels->items;
    for (size_t left = parcels->count; left > 1; left -= left / 2)
        last_before_end += last_before_end[left / 2].node < first + count ? left / 2 : 0;
    return parcels->count > 0 && last_before_end->node < first + count &&
           last_before_end->node + last_before_end->count > first;
}

/* Adds copies of `more` to the end. */
static inline bool bl_parcels_append(bl_parcels *parcels, const bl_parcels *more, bl_error *error)
{
    if (!bl_vec_reserve(parcels, parcels->count + more->count, error))
        return false;
    BL_EACH_PARCEL (parcel, *more)
        parcels->items[parcels->count++] = *parcel;
    return true;
}

#endif
