/* The figures of one run, as a member of a result's "runs". */
#ifndef BL_APP_MEASURE_MEASURE_H
#define BL_APP_MEASURE_MEASURE_H

#include "app/measure/score.h"

/* Adds them to the object `run`. */
bool bl_measure(const bl_experiment *experiment, const bl_schedule *schedule, cJSON *run,
                bl_error *error);

#endif
