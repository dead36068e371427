/* Choosing a job's nodes among those that have room, by the methods of Slurm's cons_tres. A
 * selector decides where a job goes, for starts and reservations alike; the policy decides when.
 *
 * The caller says what is free, node by node or for many equal nodes at once, and then asks:
 *
 *     bl_selector_begin(selector, kind, &layout);
 *     bl_selector_offer(selector, ...);             by rising node
 *     if (bl_select(selector, BL_BEST_FIT))         the job's nodes are in selector->chosen
 *
 * A selector serves one run, and allocates nothing after bl_selector_init. */
#ifndef BL_SIM_SELECT_SELECTOR_H
#define BL_SIM_SELECT_SELECTOR_H

#include "sim/power/sleep.h"
#include "sim/select/state.h"

/* It must be freed even if this fails. */
bool bl_selector_init(bl_selector *selector, const bl_machine *machine, bl_error *error);
void bl_selector_free(bl_selector *selector);

/* Forgets all offers. It borrows both until the next call. */
void bl_selector_begin(bl_selector *selector, const bl_kind *kind, const bl_layout *layout);

/* Each of `count` nodes has `available` free. They are in the kind's group at position `place`. */
void bl_selector_offer(bl_selector *selector, size_t place, int32_t node, int32_t count,
                       const bl_resources *available);

/* Whether the offers add up to the job. If not, no method finds nodes, nor would with fewer. */
bool bl_selector_has_enough(const bl_selector *selector);

bool bl_select(bl_selector *selector, bl_selection method);

/* Jobs are let in if they fit the first nodes, so that must do where another method finds nothing.
 * Only a tree's refusal stands. */
static inline bool bl_select_surely(bl_selector *selector, bl_selection method)
{
    return bl_select(selector, method) ||
           (method != BL_BY_TREE && method != BL_FIRST_FIT && bl_select(selector, BL_FIRST_FIT));
}

/* Follows a selection that succeeded, for a job that starts now. If some of the chosen nodes are
 * not up, it chooses again with each node the heavier, whatever its own weight, the further it is
 * from being up. `sleep` may be NULL. */
void bl_selector_prefer_awake(bl_selector *selector, bl_selection method, const bl_sleep *sleep);

/* Whether the job would fit if its kind's nodes were all empty. It begins the selector anew. */
bool bl_selector_could_hold(bl_selector *selector, const bl_kind *kind, const bl_layout *layout,
                            bl_selection method);

#endif
