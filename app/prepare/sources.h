/* The files that a scenario reads, and their hashes. */
#ifndef BL_APP_PREPARE_SOURCES_H
#define BL_APP_PREPARE_SOURCES_H

#include "app/scenario/scenario.h"
#include "base/digest.h"
#include "base/names.h"

/* Interns their paths, in a fixed order: logs, fetched or not, files named by options and by
 * components' parameters, and those that a site scheduler's files include. */
bool bl_scenario_sources(const bl_scenario *scenario, bl_names *paths, bl_error *error);

/* Gives the result's "input", if it has one, the list "files": the "path" and "sha256" of each. The
 * hash of a pipe is null. Files that `known` has are not read again; it may be NULL. */
bool bl_result_set_files(cJSON *result, const bl_names *paths, const bl_digests *known,
                         bl_error *error);

/* The same for a scenario's sources. */
bool bl_result_add_sources(cJSON *result, const bl_scenario *scenario, const bl_digests *known,
                           bl_error *error);

/* Hashes those of the scenario's sources that can be read. */
bool bl_hash_sources(const bl_scenario *scenario, bl_digests *known, bl_error *error);

#endif
