/* Slurm's fair-share factors, from each association's shares and usage. */
#ifndef BL_POLICIES_SLURM_BOOKS_FAIR_SHARE_H
#define BL_POLICIES_SLURM_BOOKS_FAIR_SHARE_H

#include "base/memory.h"
#include "batchlab/site.h"

typedef struct bl_share_node {
    uint32_t parent, first_child,
        next_sibling; /* 0 for none; accounts with their parent's shares are passed over */
    double share;     /* among its siblings */
    double usage;     /* the caller sets the users' */
    double usage_of_shareholders; /* of its children that have shares of their own */
    double level, normalised, effective;
    double factor; /* from 0 to 1, for users */

    /* For bl_fair_tree_factor. */
    uint32_t users, children_from, child_count;
    uint64_t levelled_in, ranked_in; /* the rounds of its children's `levels`, and of its factor */
} bl_share_node;

typedef struct bl_fair_share {
    const bl_association *associations;
    bl_share_node *nodes;
    bl_share_node **sorted;
    size_t count, users;

    /* For bl_fair_tree_factor. The arrays have each parent's children side by side. */
    uint32_t *children;
    double *levels, *users_below;
    uint64_t round;
    size_t effort; /* siblings counted in this round */
    bool is_ranked;
} bl_fair_share;

/* It must be freed even if this fails. */
bool bl_fair_share_init(bl_fair_share *tree, const bl_association *associations, size_t count,
                        bl_error *error);
void bl_fair_share_free(bl_fair_share *tree);

void bl_fair_share_classic(bl_fair_share *tree, double dampening, bool is_depth_oblivious);
void bl_fair_share_fair_tree(bl_fair_share *tree);

/* The same factors, for when few users wait. The first takes the usage, and the second then counts
 * those who are ahead of one user. It ranks them all only if there is a tie, or many are asked for.
 */
void bl_fair_tree_begin(bl_fair_share *tree);
double bl_fair_tree_factor(bl_fair_share *tree, uint32_t user);

#endif
