/* A number that changes in steps over a run's time: a price, a power cap, or what a machine draws.
 * Each value holds until the next step. The last holds for ever, and the first held always. */
#ifndef BL_SIM_POWER_SERIES_H
#define BL_SIM_POWER_SERIES_H

#include "base/memory.h"
#include "batchlab/time.h"

typedef struct bl_series_step {
    bl_time time;
    double value;
    double area; /* the integral from the first step to this one */
} bl_series_step;

/* All zeros is an empty one, which has no value and may not be asked for any. */
typedef struct bl_series {
    BL_VEC(bl_series_step) steps; /* in order of time; neighbours differ in value */
    bl_time period; /* if not 0, the steps lie within so long, and repeat before and after */
} bl_series;

static inline bool bl_series_is_empty(const bl_series *series)
{
    return series->steps.count == 0;
}

/* Whether it has more than one value. */
static inline bool bl_series_varies(const bl_series *series)
{
    return series->steps.count > 1;
}

/* Gives it a value from `time` on, which is not before its last step. Only memory can fail. */
bool bl_series_append(bl_series *series, bl_time time, double value, bl_error *error);
void bl_series_free(bl_series *series);

double bl_series_at(const bl_series *series, bl_time time);

/* The first step after `time`, or BL_NEVER. Where a period begins, the value may stay the same. */
bl_time bl_series_next_change(const bl_series *series, bl_time time);

/* The value multiplied by a bl_time, from `from` up to `until`. */
double bl_series_integral(const bl_series *series, bl_time from, bl_time until);

/* The integral of the product of two series. It takes time for each step of `walked`, and so that
 * should not be one that repeats. */
double bl_series_product(const bl_series *walked, const bl_series *other, bl_time from,
                         bl_time until);

typedef struct bl_extremes {
    double lowest, highest;
} bl_extremes;

/* Of the values from `from` up to `until`, which may be BL_NEVER. The one at `from` always counts.
 */
bl_extremes bl_series_extremes(const bl_series *series, bl_time from, bl_time until);

#endif
