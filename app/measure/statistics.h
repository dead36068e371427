/* Summaries of samples. */
#ifndef BL_APP_MEASURE_STATISTICS_H
#define BL_APP_MEASURE_STATISTICS_H

#include "base/json.h"
#include "sim/workload.h"

/* Adds {mean, p50, p95, p99, max}, all null for an empty sample. Percentiles interpolate between
 * neighbouring values. The sample is overwritten. */
cJSON *bl_add_distribution(cJSON *parent, const char *key, double *sample, size_t count);

/* Adds "recorded": {"wait": ...} over the jobs that have a recorded wait. */
bool bl_add_recorded_waits(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error);

#endif
