/* Folding turns a long row of batches of equal jobs into one batch with a block (sim/plan/block.h).
 *
 * The row's starts must not fall. Then compressing it comes to the same as releasing it all and
 * booking it anew: a job looks for room only before its own start, since from there on it has what
 * it holds, and none of the jobs behind it is there yet. */
#ifndef BL_POLICIES_CONS_FOLDING_H
#define BL_POLICIES_CONS_FOLDING_H

#include "policies/cons/batch.h"

/* All zeros is a new one. */
typedef struct bl_folding {
    BL_VEC(bl_block *) blocks; /* it owns them all, and uses the empty ones again */
    size_t fewest_batches;     /* since it last looked */
} bl_folding;

/* For a pool. It looks only when the list has doubled, and changes no reservation. */
bool bl_fold(bl_folding *folding, bl_view *view, bl_batch_list *list, bl_error *error);

/* Whether a block has become too small to be worth having. */
bool bl_should_unfold(bl_view *view, const bl_block *block);

void bl_folding_free(bl_folding *folding);

#endif
