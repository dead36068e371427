/* Simulated time: instants and durations are both counts of milliseconds. */
#ifndef BATCHLAB_TIME_H
#define BATCHLAB_TIME_H

#include <stdint.h>

typedef int64_t bl_time;

#define BL_SECOND INT64_C(1000)
#define BL_MINUTE (60 * BL_SECOND)
#define BL_HOUR (60 * BL_MINUTE)
#define BL_DAY (24 * BL_HOUR)
#define BL_WEEK (7 * BL_DAY)

/* The largest time that input may hold: about 317 years. */
#define BL_TIME_MAX (INT64_C(10000000000) * BL_SECOND)

/* Later than any event, yet small enough that adding two such times cannot overflow. */
#define BL_NEVER (INT64_MAX / 4)

static inline double bl_seconds(bl_time time)
{
    return (double)time / (double)BL_SECOND;
}

static inline double bl_hours(bl_time time)
{
    return (double)time / (double)BL_HOUR;
}

#endif
