/* The catalog of site schedulers, and which of them a scenario's files belong to. */
#ifndef BL_APP_PREPARE_SITE_FILES_H
#define BL_APP_PREPARE_SITE_FILES_H

#include "app/prepare/site_scheduler.h"
#include "app/scenario/scenario.h"

/* Ends with NULL. A file goes to the first that recognises it. */
extern const bl_site_scheduler *const bl_site_schedulers[];

typedef struct bl_site_files {
    const bl_site_scheduler *scheduler; /* NULL if there are no files */
    BL_VEC(bl_site_file) list;
} bl_site_files;

/* Finds those of the scenario's files that are a site scheduler's. Only a lack of memory is a
 * failure. They must be freed even then. */
bool bl_site_files_find(bl_site_files *files, const bl_scenario *scenario, bl_error *error);
void bl_site_files_free(bl_site_files *files);

/* If the scenario names no policy, these give it the one closest to its machine's own scheduler,
 * or those that `compare` tries there. */
bool bl_default_to_site_policy(bl_scenario *scenario, bl_error *error);
bool bl_default_to_usual_policies(bl_scenario *scenario, bl_error *error);

/* The name of the policy that stands for a site's scheduler, which may be NULL. */
const char *bl_usual_policy(const bl_site_scheduler *scheduler);

#endif
