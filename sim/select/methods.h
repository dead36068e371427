/* What the methods of selection have in common. Each moves offers from `left` to `picks` until
 * nothing is wanted, and returns whether it got there. */
#ifndef BL_SIM_SELECT_METHODS_H
#define BL_SIM_SELECT_METHODS_H

#include "sim/select/state.h"

static inline bool bl_is_whole(const bl_remainder *wanted)
{
    return wanted->cores <= 0 && wanted->gpus <= 0 && wanted->nodes <= 0;
}

/* Picks from the front of the offer, which shrinks, as many as are wanted but no more than `most`.
 * It passes over a node that would be the last one allowed and is not enough. */
void bl_pick(bl_selector *selector, bl_offer *offer, int32_t most);

/* Turns the picks into `chosen`, dealing the job's tasks round them. */
void bl_deal_tasks(bl_selector *selector);

/* Consecutive nodes of one weight: the offers [first, end). */
typedef struct bl_row {
    uint32_t first, end;
    int64_t nodes, size, gpus;
} bl_row;

bool bl_pick_best_fit(bl_selector *selector);
bool bl_pick_by_tree(bl_selector *selector);

/* For the machine's switches; NULL on failure. */
struct bl_network *bl_network_create(const bl_machine *machine, bl_error *error);
void bl_network_destroy(struct bl_network *network);

#endif
