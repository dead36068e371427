/* The busiest moment that a log records. */
#ifndef BL_SIM_PEAK_H
#define BL_SIM_PEAK_H

#include "sim/workload.h"

typedef struct bl_peak {
    int64_t cores, jobs;
} bl_peak;

/* The most in use at once, by the log's own start times. A job with no recorded wait is taken to
 * have started at once. */
bool bl_recorded_peak(const bl_job *jobs, size_t count, bl_peak *peak, bl_error *error);

#endif
