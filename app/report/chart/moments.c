#include "app/report/chart/moments.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "app/measure/calendar.h"
#include "base/memory.h"

#define DAY 86400.0
#define MONTH (30.44 * DAY)

static const double FIRST_MONDAY = 4 * DAY;

/* Not strftime's, which follow the locale. */
static const char *const MONTHS[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

static double clock_at(const bl_scale *scale, double value)
{
    return bl_calendar_clock(scale->channel.calendar, scale->channel.since + value);
}

static struct tm date_at(const bl_scale *scale, double value)
{
    struct tm date = {0};
    (void)gmtime_r(&(time_t){llround(clock_at(scale, value))}, &date);
    return date;
}

static void add_tick(bl_scale *scale, double clock)
{
    double value = bl_calendar_time(scale->channel.calendar, clock) - scale->channel.since;
    if (value >= scale->low && value <= scale->high && scale->count < BL_TICKS_MAX)
        scale->ticks[scale->count++] = value;
}

static void tick_months(bl_scale *scale, double least)
{
    static const int strides[] = {1, 2, 3, 6, 12, 24, 60, 120, 240, 600};
    size_t s = 0;
    while (s + 1 < BL_COUNT(strides) && strides[s] * MONTH < least)
        s++;
    scale->step = strides[s] * MONTH;
    struct tm first = date_at(scale, scale->low), last = date_at(scale, scale->high);
    for (int month = 12 * first.tm_year; month <= 12 * last.tm_year + last.tm_mon; month++) {
        struct tm start = {.tm_year = month / 12, .tm_mon = month % 12, .tm_mday = 1};
        if (month % strides[s] == 0)
            add_tick(scale, (double)timegm(&start));
    }
}

void bl_round_moments(bl_scale *scale, size_t most)
{
    scale->low = fmin(scale->low, 0);
    scale->high = fmax(scale->high, scale->low + 1);
    double least = fmax((scale->high - scale->low) / (double)most, 1), start = 0;
    scale->step = bl_round_step(least, BL_UNIT_SECONDS);
    if (scale->channel.calendar && least > 14 * DAY) {
        tick_months(scale, least);
        return;
    }
    if (scale->channel.calendar && least > 2 * DAY) {
        scale->step = least > 7 * DAY ? 14 * DAY : 7 * DAY;
        start = FIRST_MONDAY;
    }
    double first = floor((clock_at(scale, scale->low) - start) / scale->step);
    for (int tick = 0; tick < BL_TICKS_MAX; tick++)
        add_tick(scale, start + (first + tick) * scale->step);
}

bl_label bl_moment_tick_label(const bl_scale *scale, size_t tick)
{
    if (!scale->channel.calendar)
        return bl_calendar_label(NULL, scale->channel.since + scale->ticks[tick]);
    struct tm date = date_at(scale, scale->ticks[tick]);
    if (scale->step >= 12 * MONTH)
        return bl_labelf("%d", 1900 + date.tm_year);
    if (scale->step >= MONTH)
        return bl_labelf("%s %d", MONTHS[date.tm_mon], 1900 + date.tm_year);
    if (date.tm_hour + date.tm_min + date.tm_sec == 0)
        return bl_labelf("%d %s", date.tm_mday, MONTHS[date.tm_mon]);
    return scale->step < 60 ? bl_labelf("%02d:%02d:%02d", date.tm_hour, date.tm_min, date.tm_sec)
                            : bl_labelf("%02d:%02d", date.tm_hour, date.tm_min);
}

static bl_label day_at(const bl_scale *scale, double value)
{
    struct tm date = date_at(scale, value);
    return bl_labelf("%d %s %d", date.tm_mday, MONTHS[date.tm_mon], 1900 + date.tm_year);
}

bl_title bl_moments_title(const bl_scale *scale)
{
    if (!scale->channel.calendar)
        return bl_titlef("%s", scale->channel.title);
    bl_label first = day_at(scale, scale->low), last = day_at(scale, scale->high);
    bl_title title = bl_titlef("%s", first.text);
    if (strcmp(first.text, last.text) != 0)
        bl_title_append(&title, " to ", last.text);
    const char *zone = bl_json_text(scale->channel.calendar, "zone");
    bl_title_append(&title, *zone ? ", " : "", zone);
    return title;
}
