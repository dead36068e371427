#include "app/report/chart/scale.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

#define MINUTES 60.0
#define HOURS 3600.0
#define DAYS 86400.0

static const double LEAST_FRACTION_SPAN = 0.02;

bl_scale bl_scale_of(const bl_channel *channel)
{
    return (bl_scale){.channel = *channel, .low = (double)INFINITY, .high = -(double)INFINITY};
}

double bl_scale_value(const bl_scale *scale, const cJSON *row, const char *column)
{
    if (!column)
        return (double)NAN;
    if (scale->channel.unit != BL_UNIT_CATEGORY)
        return bl_json_number(row, column);
    for (size_t i = 0; i < scale->count; i++)
        if (strcmp(scale->categories[i], bl_json_text(row, column)) == 0)
            return (double)i + 0.5;
    return (double)NAN;
}

void bl_scale_see(bl_scale *scale, const cJSON *rows, const char *column)
{
    for (const cJSON *row = column ? rows->child : NULL; row; row = row->next) {
        double value = bl_scale_value(scale, row, column);
        if (scale->channel.unit == BL_UNIT_CATEGORY && isnan(value)) {
            scale->overflows |= scale->count == BL_TICKS_MAX;
            if (scale->overflows)
                continue;
            scale->ticks[scale->count] = (double)scale->count + 0.5;
            scale->categories[scale->count++] = bl_json_text(row, column);
        } else if (value > 0 || !scale->channel.logarithmic) {
            scale->low = fmin(scale->low, value);
            scale->high = fmax(scale->high, value);
        } else if (value == 0) {
            /* Zero is drawn at the low end, which must not pass for a large value. */
            scale->low = fmin(scale->low, 1);
        }
    }
}

double bl_round_step(double least, bl_unit unit)
{
    static const double clock_steps[] = {
        1,       2,           5,           10,           15,           30,
        MINUTES, 2 * MINUTES, 5 * MINUTES, 10 * MINUTES, 15 * MINUTES, 30 * MINUTES,
        HOURS,   2 * HOURS,   3 * HOURS,   6 * HOURS,    12 * HOURS,   DAYS};
    for (size_t i = 0; unit == BL_UNIT_SECONDS && least >= 1 && i < BL_COUNT(clock_steps); i++)
        if (clock_steps[i] >= least)
            return clock_steps[i];
    double whole = unit == BL_UNIT_SECONDS && least >= 1 ? DAYS : 1,
           power = whole * pow(10, floor(log10(least / whole)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void round_linear(bl_scale *scale, size_t most)
{
    if (!scale->channel.floats || scale->high - scale->low <= 1e-9 * fabs(scale->high)) {
        scale->low = fmin(scale->low, 0);
        scale->high = fmax(scale->high, 0);
    }
    /* A sliver of a percentage point must not fill the axis. */
    if (scale->channel.unit == BL_UNIT_FRACTION && scale->high - scale->low < LEAST_FRACTION_SPAN) {
        scale->low = fmax(scale->high - LEAST_FRACTION_SPAN, fmin(scale->low, 0));
        scale->high = scale->low + LEAST_FRACTION_SPAN;
    }
    if (!(scale->high > scale->low))
        scale->high = scale->low + 1;
    double step = bl_round_step((scale->high - scale->low) / (double)most, scale->channel.unit);
    double first = floor(scale->low / step + 1e-9), last = ceil(scale->high / step - 1e-9);
    scale->low = first * step;
    /* An axis ends at a tick, unless that would leave much of it empty. */
    scale->high = last * step - scale->high < 0.5 * step || last - first < 3
                      ? last * step
                      : scale->high + 0.05 * step;
    while (scale->count < BL_TICKS_MAX &&
           (first + (double)scale->count) * step <= scale->high + 1e-9 * step) {
        scale->ticks[scale->count] = (first + (double)scale->count) * step;
        scale->count++;
    }
}

static double rung(bl_unit unit, int number)
{
    static const double clock_rungs[] = {1,         10,   MINUTES,  10 * MINUTES, HOURS,
                                         6 * HOURS, DAYS, 7 * DAYS, 30 * DAYS,    100 * DAYS};
    const int top = (int)BL_COUNT(clock_rungs) - 1;
    if (unit != BL_UNIT_SECONDS || number < 0)
        return pow(10, number);
    return number <= top ? clock_rungs[number] : clock_rungs[top] * pow(10, number - top);
}

static void round_logarithmic(bl_scale *scale, size_t most)
{
    bl_unit unit = scale->channel.unit;
    int first = -6, last;
    while (first < 30 && rung(unit, first + 1) <= scale->low)
        first++;
    for (last = first + 1; last < 31 && rung(unit, last) < scale->high;)
        last++;
    scale->low = rung(unit, first);
    scale->high = rung(unit, last);
    int stride = (last - first + (int)most - 1) / (int)most;
    for (int number = first; number <= last; number += stride)
        scale->ticks[scale->count++] = rung(unit, number);
}

void bl_scale_round(bl_scale *scale, size_t most)
{
    if (scale->channel.unit == BL_UNIT_CATEGORY) {
        scale->low = 0;
        scale->high = (double)BL_MAX(scale->count, 1);
        return;
    }
    if (scale->low > scale->high)
        scale->low = scale->high = scale->channel.logarithmic;
    /* Fractions of a second would only stretch the axis. */
    if (scale->channel.logarithmic && scale->channel.unit == BL_UNIT_SECONDS)
        scale->low = fmax(scale->low, 1);
    if (scale->channel.logarithmic)
        round_logarithmic(scale, most);
    else
        round_linear(scale, most);
}

double bl_scale_fraction(const bl_scale *scale, double value)
{
    value = fmin(fmax(value, scale->low), scale->high);
    if (scale->channel.logarithmic)
        return log(value / scale->low) / log(scale->high / scale->low);
    return (value - scale->low) / (scale->high - scale->low);
}

double bl_scale_position(const bl_scale *scale, double value)
{
    return scale->from + (scale->to - scale->from) * bl_scale_fraction(scale, value);
}

const char *bl_scale_tick_label(const bl_scale *scale, size_t tick, bl_label *room)
{
    double value = scale->ticks[tick];
    switch (scale->channel.unit) {
    case BL_UNIT_CATEGORY:
        return scale->categories[tick];
    case BL_UNIT_SECONDS:
        *room = value == 0 ? bl_labelf("0") : bl_human_duration(value);
        break;
    case BL_UNIT_FRACTION:
        *room = bl_labelf("%g%%", 100 * value);
        break;
    case BL_UNIT_FACTOR:
        *room = bl_labelf("%gx", value);
        break;
    case BL_UNIT_BYTES:
        *room = bl_human_size(value);
        break;
    case BL_UNIT_AMOUNT:
    case BL_UNIT_COUNT:
    case BL_UNIT_INDEX:
        *room = fabs(value) >= 1e6   ? bl_labelf("%gM", value / 1e6)
                : fabs(value) >= 1e4 ? bl_labelf("%gk", value / 1e3)
                                     : bl_labelf("%g", value);
        break;
    }
    return room->text;
}
