/* How well a replay follows the recorded waits over time: the error of the two-week moving mean. */
#ifndef BL_APP_MEASURE_MOVING_WAIT_H
#define BL_APP_MEASURE_MOVING_WAIT_H

#include "base/memory.h"
#include "batchlab/time.h"

#define BL_MOVING_DAYS 14

typedef struct bl_day_of_waits {
    int64_t day;
    double jobs, recorded, simulated; /* the last two are sums, in seconds */
} bl_day_of_waits;

/* The days on which jobs arrived. All zeros is none; the caller frees `items`. */
typedef BL_VEC(bl_day_of_waits) bl_daily_waits;

/* Adds a job that arrived so long after the first. Jobs come in order of arrival. */
bool bl_daily_waits_add(bl_daily_waits *days, bl_time since_first, double recorded,
                        double simulated, bl_error *error);

/* The mean absolute relative error of the mean wait of the jobs of `span` days, over all such spans
 * that lie within the log and have a recorded wait. NaN if there is none. */
double bl_moving_error(const bl_daily_waits *days, int64_t span);

/* From the first to the last. */
static inline int64_t bl_days_spanned(const bl_daily_waits *days)
{
    return days->count ? days->items[days->count - 1].day - days->items[0].day + 1 : 0;
}

#endif
