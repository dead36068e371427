/* The files that a scenario reads, and their hashes. */
#ifndef BL_APP_SCENARIO_SOURCES_H
#define BL_APP_SCENARIO_SOURCES_H

#include "app/scenario/scenario.h"
#include "base/names.h"

/* Interns their paths, in a fixed order: logs, fetched or not, files named by options and by
 * components' parameters, and those that a slurm.conf includes. */
bool bl_scenario_sources(const bl_scenario *scenario, bl_names *paths, bl_error *error);

/* SHA-256, as sha256sum prints it. */
typedef struct bl_digest {
    char hex[65];
} bl_digest;

bl_digest bl_digest_text(const char *text);

/* Fails for anything but a regular file, which reading would use up. */
bool bl_digest_file(const char *path, bl_digest *digest, bl_error *error);

#endif
