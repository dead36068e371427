/* Where a study's finished runs are kept: in memory, or in a folder of run files. One folder can
 * hold the runs of several versions, but a store sees those of only one: results that a later
 * version corrected never mix with earlier ones. */
#ifndef BL_APP_QUESTIONS_SWEEP_STORE_H
#define BL_APP_QUESTIONS_SWEEP_STORE_H

#include "app/questions/evaluator/run_files.h"
#include "app/questions/sweep/study.h"
#include "base/units.h"

typedef struct bl_store {
    const char *folder; /* NULL for memory */
    bl_label version;   /* of the program that made the runs */
    size_t count;
    bl_digest *keys;   /* by run, with a folder */
    bl_digests inputs; /* of all runs, with a folder */
    cJSON **results;   /* by run, without a folder */
} bl_store;

/* The store of this version's runs. Creates nothing yet. It must be freed even if this fails. */
bool bl_store_init(bl_store *store, const bl_study *study, const char *folder, bl_error *error);

/* Opens, for reading, the runs that another version left in the folder of `ours`. It takes the
 * latest version that has any run of this study, and leaves `other` all zeros if none has. It must
 * be freed even if this fails. */
bool bl_store_open_other(bl_store *other, const bl_store *ours, const bl_study *study,
                         bl_error *error);

void bl_store_free(bl_store *store);

/* Gives the run's result, which the caller frees, or NULL if it is missing or damaged. */
bool bl_store_load(const bl_store *store, size_t run, cJSON **result, bl_error *error);
bool bl_store_has(const bl_store *store, size_t run, bool *has, bl_error *error);

/* How many of the runs have a file, whole or damaged. */
size_t bl_store_files(const bl_store *store);

/* Takes `result`. Threads may save different runs at once. */
bool bl_store_save(bl_store *store, size_t run, cJSON *result, bl_error *error);

/* The run's file, from the folder: "runs/KEY.json". */
bl_label bl_store_file(const bl_store *store, size_t run);

#endif
