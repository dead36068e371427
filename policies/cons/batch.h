/* A batch of CONS's queue; batches.h explains them. */
#ifndef BL_POLICIES_CONS_BATCH_H
#define BL_POLICIES_CONS_BATCH_H

#include "base/memory.h"
#include "batchlab/policy.h"
#include "sim/plan/block.h"

typedef struct bl_batch {
    bl_slot slot;            /* of every job; with a block, of the first */
    bl_block *block;         /* usually NULL */
    const bl_request *first; /* the others follow it in the list of waiting jobs */
    uint32_t count;
    int32_t cores; /* like the next two, a copy that saves a look at the request */
    uint32_t kind, limit_class;
} bl_batch;

typedef BL_VEC(bl_batch) bl_batch_list;

/* Whether their jobs are equal. For parked batches it ignores the planned time. */
static inline bool bl_batches_are_alike(const bl_batch *a, const bl_batch *b)
{
    return a->slot.end - a->slot.start == b->slot.end - b->slot.start && a->cores == b->cores &&
           a->kind == b->kind && a->limit_class == b->limit_class;
}

static inline bl_time bl_batch_last_start(const bl_batch *batch)
{
    return batch->block ? bl_block_last_start(batch->block) : batch->slot.start;
}

#endif
