/* Summaries of samples. */
#ifndef BL_APP_MEASURE_STATISTICS_H
#define BL_APP_MEASURE_STATISTICS_H

#include "base/json.h"
#include "sim/workload.h"

/* How many percentiles a summary has: the 50th, the 95th, the 99th and the maximum. */
#define BL_PERCENTILES 4

/* NaN for an empty sample. */
double bl_mean(const double *sample, size_t count);

/* Percentiles interpolate between neighbouring values, and are NaN for an empty sample. The sample
 * is overwritten. */
void bl_find_percentiles(double *sample, size_t count, double percentiles[BL_PERCENTILES]);

/* Adds those two as {mean, p50, p95, p99, max}. */
cJSON *bl_add_distribution(cJSON *parent, const char *key, double *sample, size_t count);

/* Adds "recorded": {"wait": ...} over the jobs that started after a recorded wait. */
bool bl_add_recorded_waits(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error);

#endif
