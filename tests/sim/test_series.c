#include "sim/power/series.h"

#include "tests/support/test.h"

/* 2 from 10, -1 from 20 and 5 from 35. */
static bl_series three_steps(bl_time period)
{
    bl_series series = {.period = period};
    CHECK_OK(bl_series_append(&series, 10, 2, &test_error));
    CHECK_OK(bl_series_append(&series, 15, 2, &test_error));
    CHECK_OK(bl_series_append(&series, 20, 7, &test_error));
    CHECK_OK(bl_series_append(&series, 20, -1, &test_error));
    CHECK_OK(bl_series_append(&series, 35, 5, &test_error));
    CHECK_INT(series.steps.count, 3);
    return series;
}

static double plainly_at(bl_time period, bl_time time)
{
    while (period && (time < 10 || time >= 10 + period))
        time += time < 10 ? period : -period;
    return time < 20 ? 2 : time < 35 ? -1 : 5;
}

static void check_from(const bl_series *series, bl_time from)
{
    double sum = 0, squares = 0, first = plainly_at(series->period, from);
    bl_extremes extremes = {first, first};
    bl_time change = BL_NEVER;
    CHECK_NEAR(bl_series_at(series, from), first, 0);
    for (bl_time until = from; until < from + 150; until++) {
        CHECK_NEAR(bl_series_integral(series, from, until), sum, 0);
        CHECK_NEAR(bl_series_product(series, series, from, until), squares, 0);
        bl_extremes found = bl_series_extremes(series, from, until);
        CHECK(found.lowest == extremes.lowest && found.highest == extremes.highest);
        double value = plainly_at(series->period, until);
        sum += value;
        squares += value * value;
        extremes = (bl_extremes){BL_MIN(extremes.lowest, value), BL_MAX(extremes.highest, value)};
        change = value != first ? BL_MIN(change, until) : change;
    }
    CHECK_INT(bl_series_next_change(series, from), change);
}

TEST(a_series_answers_as_adding_up_its_values_does)
{
    for (bl_time period = 0; period <= 40; period += 40) {
        bl_series series = three_steps(period);
        for (bl_time from = -90; from < 100; from++)
            check_from(&series, from);
        bl_series_free(&series);
    }
}
