/* The catalog of site schedulers, and which of them a scenario's files belong to. */
#ifndef BL_APP_PREPARE_SITE_SITE_FILES_H
#define BL_APP_PREPARE_SITE_SITE_FILES_H

#include "app/prepare/site/site_scheduler.h"
#include "app/scenario/scenario.h"

/* Ends with NULL. Files go to the first that claims any. */
extern const bl_site_scheduler *const bl_site_schedulers[];

/* Finds those of the scenario's files that are a site scheduler's. They must be freed even if this
 * fails. */
bool bl_site_files_find(bl_site_files *files, const bl_scenario *scenario, bl_error *error);
void bl_site_files_free(bl_site_files *files);

/* The `n`th file that stands for the option, counting from 0, or NULL. */
const char *bl_site_file_for(const bl_site_files *files, const char *option, size_t n);

/* Whether the scenario gives nodes, and not just a pool of processors. */
bool bl_scenario_has_machine(const bl_scenario *scenario);

/* If the scenario names no policy, these give it the one closest to its machine's own scheduler,
 * or those that `compare` tries there. */
bool bl_default_to_site_policy(bl_scenario *scenario, bl_error *error);
bool bl_default_to_usual_policies(bl_scenario *scenario, bl_error *error);

/* The name of the policy that stands for a site's scheduler, which may be NULL. */
const char *bl_usual_policy(const bl_site_scheduler *scheduler);

#endif
