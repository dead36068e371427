#include "sim/power/series.h"

#include <math.h>

#include "base/assert.h"
#include "base/divide.h"

bool bl_series_append(bl_series *series, bl_time time, double value, bl_error *error)
{
    BL_ASSERT(bl_series_is_empty(series) ||
              series->steps.items[series->steps.count - 1].time <= time);
    if (series->steps.count && series->steps.items[series->steps.count - 1].time == time)
        series->steps.count--;
    bl_series_step step = {time, value, 0};
    if (series->steps.count) {
        const bl_series_step *last = &series->steps.items[series->steps.count - 1];
        if (last->value == value)
            return true;
        step.area = last->area + last->value * (double)(time - last->time);
    }
    return bl_vec_push(&series->steps, step, error);
}

void bl_series_free(bl_series *series)
{
    free(series->steps.items);
    *series = (bl_series){0};
}

/* A time as whole periods after the first step, and what is left once they are taken off. */
typedef struct folded {
    int64_t periods;
    bl_time time;
} folded;

static folded fold(const bl_series *series, bl_time time)
{
    if (!series->period)
        return (folded){0, time};
    int64_t periods = bl_divide_down(time - series->steps.items[0].time, series->period);
    return (folded){periods, time - periods * series->period};
}

/* The last step that is not after the time, or else the first. */
static const bl_series_step *step_at(const bl_series *series, bl_time time)
{
    BL_ASSERT(!bl_series_is_empty(series));
    const bl_series_step *step = series->steps.items;
    for (size_t left = series->steps.count; left > 1; left -= left / 2)
        step += step[left / 2].time <= time ? left / 2 : 0;
    return step;
}

double bl_series_at(const bl_series *series, bl_time time)
{
    return step_at(series, fold(series, time).time)->value;
}

bl_time bl_series_next_change(const bl_series *series, bl_time time)
{
    if (!bl_series_varies(series))
        return BL_NEVER;
    folded at = fold(series, time);
    const bl_series_step *next = step_at(series, at.time) + 1;
    if (next < series->steps.items + series->steps.count)
        return next->time + at.periods * series->period;
    return series->period ? series->steps.items[0].time + (at.periods + 1) * series->period
                          : BL_NEVER;
}

static double area_at(const bl_series_step *step, bl_time time)
{
    return step->area + step->value * (double)(time - step->time);
}

double bl_series_integral(const bl_series *series, bl_time from, bl_time until)
{
    folded opens = fold(series, from), closes = fold(series, until);
    const bl_series_step *first = step_at(series, opens.time), *last = step_at(series, closes.time);
    if (first == last && opens.periods == closes.periods)
        return first->value * (double)(until - from);
    double of_period = area_at(&series->steps.items[series->steps.count - 1],
                               series->steps.items[0].time + series->period);
    return area_at(last, closes.time) - area_at(first, opens.time) +
           (double)(closes.periods - opens.periods) * of_period;
}

double bl_series_product(const bl_series *walked, const bl_series *other, bl_time from,
                         bl_time until)
{
    double sum = 0;
    for (bl_time next; from < until; from = next) {
        next = bl_series_next_change(walked, from);
        next = BL_MIN(next, until);
        sum += bl_series_at(walked, from) * bl_series_integral(other, from, next);
    }
    return sum;
}

bl_extremes bl_series_extremes(const bl_series *series, bl_time from, bl_time until)
{
    double first = bl_series_at(series, from);
    bl_extremes found = {first, first};
    until = series->period ? BL_MIN(until, from + series->period) : until;
    while ((from = bl_series_next_change(series, from)) < until) {
        double value = bl_series_at(series, from);
        found = (bl_extremes){fmin(found.lowest, value), fmax(found.highest, value)};
    }
    return found;
}
