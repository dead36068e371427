/* Replays candidates, and measures as much of each as the stage of the search needs. */
#ifndef BL_APP_QUESTIONS_TUNE_REPLAYER_H
#define BL_APP_QUESTIONS_TUNE_REPLAYER_H

#include "app/questions/evaluator/evaluator.h"
#include "app/questions/tune/goal.h"
#include "app/questions/tune/slices.h"

/* Set the first four and leave the rest zero. */
typedef struct bl_replayer {
    bl_space *space;
    const bl_goal *goal;
    bl_blocks blocks;
    bl_evaluator evaluator;

    bl_failure first_failure; /* of a whole replay */
} bl_replayer;

void bl_replayer_free(bl_replayer *replayer);

typedef struct bl_wanted_paths {
    const char *items[BL_TARGETS_MAX + BL_WAYS_TO_LOSE + 4]; /* ends with NULL */
} bl_wanted_paths;

bl_wanted_paths bl_paths_for_goal(const bl_goal *goal);

/* Fills and rates candidates that have only their points and policies. One that cannot be replayed
 * is marked as failed. On a slice, all figures are the slice's own; it may be NULL. */
bool bl_replay_candidates(bl_replayer *replayer, bl_candidate *candidates, size_t count,
                          const bl_slice *slice, bl_error *error);

/* The same on the whole log, and each gets the objective's jackknife on the blocks that choose. */
bool bl_replay_by_blocks(bl_replayer *replayer, bl_candidate *candidates, size_t count,
                         bl_jackknife *choosing, bl_error *error);

/* All that is shown of a contender. It belongs to the replayer. */
typedef struct bl_close_look {
    const cJSON *result; /* as of `run` */
    bl_jackknife held_out;
    const cJSON *burdens; /* see burden.h */
} bl_close_look;

/* This alone looks at the objective on the held-out blocks. It fails if a replay does. */
bool bl_look_closely(bl_replayer *replayer, const bl_candidate *candidates, size_t count,
                     bl_close_look *looks, bl_error *error);

#endif
