/* The files that a scenario reads, and their hashes. */
#ifndef BL_APP_PREPARE_SOURCES_H
#define BL_APP_PREPARE_SOURCES_H

#include "app/scenario/scenario.h"
#include "base/digest.h"
#include "base/names.h"

/* Interns their paths, in a fixed order: logs, fetched or not, files named by options and by
 * components' parameters, and those that a site scheduler's files include. */
bool bl_scenario_sources(const bl_scenario *scenario, bl_names *paths, bl_error *error);

#endif
