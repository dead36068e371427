/* Finished runs as files in a folder, which survives interruptions and which several processes may
 * fill at once. A file's key is a hash of the run's scenario, of its inputs' contents and of the
 * version that made it, so a stale one is never taken for it. */
#ifndef BL_APP_QUESTIONS_EVALUATOR_RUN_FILES_H
#define BL_APP_QUESTIONS_EVALUATOR_RUN_FILES_H

#include "app/prepare/sources.h"
#include "base/units.h"

/* What a key is the hash of: {"version", "scenario", "inputs"}. Files that `known` has are not read
 * again, and others are added to it. The caller may add members, and frees it. NULL on failure. */
cJSON *bl_run_identity(const bl_scenario *scenario, bl_digests *known, bl_error *error);
bool bl_run_key(const cJSON *identity, bl_digest *key, bl_error *error);

/* The file's path from the folder: "runs/KEY.json". */
bl_label bl_run_file(const bl_digest *key);

/* Gives the content, which the caller frees, or NULL if the file is missing or damaged. */
bool bl_run_file_read(const char *folder, const bl_digest *key, cJSON **content, bl_error *error);
bool bl_run_file_write(const char *folder, const bl_digest *key, const cJSON *content,
                       bl_error *error);

/* Makes the folder ready for those. */
bool bl_make_run_folder(const char *folder, bl_error *error);

#endif
