/* The lengths of time over which the use of the machine is averaged. */
#ifndef BL_APP_MEASURE_PERIOD_H
#define BL_APP_MEASURE_PERIOD_H

#include "app/measure/subject.h"

typedef struct bl_period {
    bl_time from, until;
} bl_period;

/* From the first submission of a job that got on the machine, or from a warm start, to the last
 * end. If no job got on the machine, it ends before it begins. */
bl_period bl_whole_period(const bl_subject *subject, const bl_schedule *schedule);

/* That period without the warm-up and the cool-down. */
bl_period bl_measured_period(const bl_subject *subject, bl_period whole);

/* From the first measured job's arrival to the last one's, which no schedule changes. */
bl_period bl_arrival_period(const bl_subject *subject);

/* How much of the time from `start` to `end` lies within the period. */
static inline double bl_overlap(bl_period period, bl_time start, bl_time end)
{
    bl_time length = BL_MIN(period.until, end) - BL_MAX(period.from, start);
    return length > 0 ? (double)length : 0;
}

/* An amount times a bl_time, as a fraction of `capacity` over the whole period. NaN if the period
 * is empty or there is no capacity. */
double bl_fraction_used(double used, double capacity, bl_period period);

#endif
