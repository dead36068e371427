/* A machine as it was understood, with no log. */
#ifndef BL_APP_QUESTIONS_INVENTORY_H
#define BL_APP_QUESTIONS_INVENTORY_H

#include "app/scenario/scenario.h"

/* A result with the member "machine": its totals, and lists of its "groups" and "queues" under the
 * names that --machine-set takes. The scenario must name a machine. NULL on failure. */
cJSON *bl_inventory(const bl_scenario *scenario, bl_error *error);

#endif
