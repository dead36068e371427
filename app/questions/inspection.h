/* What a log holds, before anything is simulated. */
#ifndef BL_APP_QUESTIONS_INSPECTION_H
#define BL_APP_QUESTIONS_INSPECTION_H

#include "app/scenario/scenario.h"
#include "sim/workload.h"

/* A result with the members "log", "usage", "charge", "recorded", "estimates", "groups" and
 * "room_for_neighbours". NULL on failure. */
cJSON *bl_inspect(const bl_scenario *scenario, const bl_workload *log, bl_error *error);

#endif
