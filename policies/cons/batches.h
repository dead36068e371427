/* The jobs that CONS has booked, in arrival order, with their reservations.
 *
 * Compressing visits the whole queue at every end, and long queues are mostly job arrays. So the
 * queue is kept as batches: equal jobs that are next to each other and have the same slot. Take six
 * equal jobs of 2 processors and 10 minutes, on a machine of 6 that is full until 60:
 *
 *     booked                            [A B C] at 60    [D E F] at 70
 *     4 processors come free at 55      [A B] at 55    [C] at 60    [D E] at 65    [F] at 70
 *
 * Two of the first batch fit at 55, so it splits; and where neighbours come to have the same slot,
 * they are joined again. Each job gets just what it would have got if moved by itself. An array
 * that has split into very many batches becomes one again, with a block for its slots; see
 * folding.h.
 *
 * A job that a limit holds has no reservation. It stays in its place, in a batch whose slot starts
 * at BL_NEVER, which is called parked. */
#ifndef BL_POLICIES_CONS_BATCHES_H
#define BL_POLICIES_CONS_BATCHES_H

#include "policies/cons/folding.h"

/* Start with `view` and `on_pool` set, and `next_start` at BL_NEVER. */
typedef struct bl_batches {
    bl_view *view;
    bool on_pool;                  /* elsewhere each reservation has nodes of its own */
    bl_batch_list booked, rebuilt; /* each step of a pass makes one from the other */
    bool has_parked; /* since the last sweep, some batch was left with no reservation */
    bl_time next_start;
    bl_folding folding;
} bl_batches;

/* Adds the waiting job that follows the last, with its earliest slot or else parked. */
bool bl_batches_append(bl_batches *batches, const bl_request *job, bool parked, bl_error *error);
void bl_batches_cancel(bl_batches *batches, const bl_request *job);
void bl_batches_release_all(bl_batches *batches);

/* Parks the jobs that limits hold, and returns whether that gave anything back. */
bool bl_batches_apply_limits(bl_batches *batches);

/* Moves each reservation in turn as far forward as it will go. */
bool bl_batches_compress(bl_batches *batches, bl_error *error);

/* Starts the jobs that are due, and starts or books the parked ones that no limit holds. */
bool bl_batches_sweep(bl_batches *batches, bl_error *error);

void bl_batches_free(bl_batches *batches);

#endif
