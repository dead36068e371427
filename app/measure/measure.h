/* The figures of one run, as a member of a result's "runs". */
#ifndef BL_APP_MEASURE_MEASURE_H
#define BL_APP_MEASURE_MEASURE_H

#include "app/measure/score.h"

/* Adds them to the object `run`. `wanted` lists the paths of the metrics that the caller will read,
 * such as "wait.p95", and ends with NULL; others may then be left out. NULL asks for all. */
bool bl_measure(const bl_subject *subject, const bl_schedule *schedule, const char *const *wanted,
                cJSON *run, bl_error *error);

#endif
