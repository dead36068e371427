/* A deep queue has many jobs of one shape, and backfill asks about each on the same nodes. This
 * remembers recent answers that came to nothing, until a job starts or ends or a new pass begins.
 */
#ifndef BL_POLICIES_SLURM_NODES_REFUSALS_H
#define BL_POLICIES_SLURM_NODES_REFUSALS_H

#include "base/bits.h"
#include "batchlab/error.h"
#include "batchlab/request.h"

typedef struct bl_refusal {
    uint64_t epoch;
    bl_shape shape;
    bl_time not_before;
} bl_refusal;

/* A table of a fixed size, in which a new answer replaces any that has its place. */
typedef struct bl_refusals {
    size_t words;
    uint64_t epoch;
    bl_refusal *answers;
    bl_bits *nodes; /* `words` for each answer */
} bl_refusals;

/* It must be freed even if this fails. */
bool bl_refusals_init(bl_refusals *refusals, size_t words, bl_error *error);
void bl_refusals_free(bl_refusals *refusals);

static inline void bl_refusals_forget(bl_refusals *refusals)
{
    refusals->epoch++;
}

/* Where the answer about a shape on some nodes is kept, until the next call. Its `not_before` is 0
 * if there is none yet. With `nodes` NULL the question is about all that the shape may use. */
bl_refusal *bl_refusal_of(bl_refusals *refusals, const bl_shape *shape, const bl_bits *nodes);

#endif
