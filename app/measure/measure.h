/* Measuring: from a schedule to the metrics of one member of a result's "runs". */
#ifndef BL_APP_MEASURE_MEASURE_H
#define BL_APP_MEASURE_MEASURE_H

#include "app/measure/metrics.h"
#include "app/measure/subject.h"

/* Adds metrics to the object `run`. `wanted` lists their paths, such as "wait.p95", and ends with
 * NULL; nothing else is worked out. A path that is not in the catalog is an error, but a metric
 * that does not apply to this run is only left out. If `wanted` is NULL, all are wanted. */
bool bl_measure(const bl_subject *subject, const bl_schedule *schedule, const char *const *wanted,
                cJSON *run, bl_error *error);

/* The same for a group of one's own choosing: some of the measured jobs, by their positions. Only
 * the parts that are measured for each group apply, and fair-share does not. */
bool bl_measure_some(const bl_subject *subject, const bl_schedule *schedule, const uint32_t *jobs,
                     size_t count, const char *const *wanted, cJSON *group, bl_error *error);

#endif
