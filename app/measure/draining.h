/* What emptying the machine for its outages costs. */
#ifndef BL_APP_MEASURE_DRAINING_H
#define BL_APP_MEASURE_DRAINING_H

#include "app/prepare/experiment.h"
#include "sim/schedule.h"

/* Adds "draining" if any outage takes the whole machine. */
bool bl_add_draining(const bl_experiment *experiment, const bl_schedule *schedule, cJSON *run,
                     bl_error *error);

#endif
