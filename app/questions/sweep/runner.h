/* Makes the runs of a study that its store lacks, on all cores. */
#ifndef BL_APP_QUESTIONS_SWEEP_RUNNER_H
#define BL_APP_QUESTIONS_SWEEP_RUNNER_H

#include "app/questions/shard.h"
#include "app/questions/sweep/store.h"
#include "base/notes.h"
#include "base/progress.h"

typedef struct bl_sweep_tally {
    size_t made, reused, failed;
    bl_notes failures; /* a message for each of the first few causes; the caller frees them */
} bl_sweep_tally;

/* A run that fails is only counted. `progress` may be NULL. */
bool bl_sweep(const bl_study *study, bl_store *store, bl_shard shard, size_t threads,
              const bl_progress *progress, bl_sweep_tally *tally, bl_error *error);

#endif
