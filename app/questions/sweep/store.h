/* Where a study's finished runs are kept: in memory, or in a folder that survives interruptions and
 * that several processes may fill at once. */
#ifndef BL_APP_QUESTIONS_SWEEP_STORE_H
#define BL_APP_QUESTIONS_SWEEP_STORE_H

#include "app/questions/sweep/study.h"
#include "app/scenario/sources.h"
#include "base/units.h"

typedef struct bl_store {
    const char *folder; /* NULL for memory */
    size_t count;
    bl_digest *keys; /* by run: of its scenario, its inputs' contents and our version */
    cJSON **results; /* by run, without a folder */
} bl_store;

/* Creates nothing yet. It must be freed even if this fails. */
bool bl_store_init(bl_store *store, const bl_study *study, const char *folder, bl_error *error);
void bl_store_free(bl_store *store);

/* Gives the run's result, which the caller frees, or NULL if it is missing or damaged. */
bool bl_store_load(const bl_store *store, size_t run, cJSON **result, bl_error *error);
bool bl_store_has(const bl_store *store, size_t run, bool *has, bl_error *error);

/* Takes `result`. Threads may save different runs at once. */
bool bl_store_save(bl_store *store, size_t run, cJSON *result, bl_error *error);

/* The run's file, from the folder: "runs/KEY.json". */
bl_label bl_store_file(const bl_store *store, size_t run);

#endif
