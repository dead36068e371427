#include "app/measure/calendar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/date.h"
#include "base/memory.h"
#include "base/zone.h"

static const bl_time START_OF_2200 = 7258118400 * BL_SECOND;

static void add_step(cJSON *steps, bl_time origin, bl_time from, int32_t offset)
{
    cJSON *step = bl_json_add_object(steps, NULL);
    bl_json_add_number(step, "from", bl_seconds(from - origin));
    bl_json_add_number(step, "lead", bl_seconds(origin) + offset);
}

/* The period is in Unix time. No zone changes its clocks twice in a day. */
static void add_steps(cJSON *steps, const bl_zone *zone, bl_period period)
{
    add_step(steps, period.from, period.from, bl_zone_offset(zone, period.from));
    for (bl_time day = period.from; day < period.until; day += BL_DAY) {
        bl_time before = day, after = day + BL_DAY;
        int32_t offset = bl_zone_offset(zone, after);
        if (bl_zone_offset(zone, before) == offset)
            continue;
        while (after - before > 1) {
            bl_time middle = before + (after - before) / 2;
            *(bl_zone_offset(zone, middle) == offset ? &after : &before) = middle;
        }
        add_step(steps, period.from, after, offset);
    }
}

/* Dates with no offset are read as UTC whatever they were, so an offset of 0 has no name. */
static bl_label offset_name(int32_t offset)
{
    return offset ? bl_labelf("UTC%s", bl_offset_label(offset).text) : (bl_label){""};
}

bool bl_add_calendar(cJSON *parent, const bl_workload *log, const char *zone_name, bl_period period,
                     bl_error *error)
{
    bl_time epoch = log->epoch * BL_SECOND;
    bl_period in_unix_time = {epoch + period.from, epoch + period.until};
    if (log->synthetic || !bl_log_has_dates(log) || in_unix_time.until > START_OF_2200)
        return true;
    bl_zone *zone = zone_name ? bl_zone_open(zone_name, error) : NULL;
    if (zone_name && !zone)
        return false;
    cJSON *calendar = bl_json_add_object(parent, "calendar");
    bl_json_add_text(calendar, "zone", zone ? zone_name : offset_name(log->utc_offset).text);
    cJSON *steps = bl_json_add_array(calendar, "steps");
    if (zone)
        add_steps(steps, zone, in_unix_time);
    else
        add_step(steps, in_unix_time.from, in_unix_time.from, log->utc_offset);
    bl_zone_close(zone);
    return true;
}

double bl_calendar_clock(const cJSON *calendar, double time)
{
    const cJSON *steps = bl_json_at(calendar, "steps"), *step = steps ? steps->child : NULL;
    while (step && step->next && bl_json_number(step->next, "from") <= time)
        step = step->next;
    return step ? time + bl_json_number(step, "lead") : time;
}

double bl_calendar_time(const cJSON *calendar, double clock)
{
    const cJSON *step;
    cJSON_ArrayForEach (step, bl_json_at(calendar, "steps")) {
        double time = clock - bl_json_number(step, "lead");
        if (fabs(bl_calendar_clock(calendar, time) - clock) < 0.5)
            return time;
    }
    return calendar ? (double)NAN : clock;
}

static bl_label whole_duration(long long seconds)
{
    static const struct {
        long long seconds;
        char letter;
    } units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};

    bl_label parts = {""};
    long long rest = llabs(seconds);
    for (size_t u = 0; u < BL_COUNT(units); rest %= units[u++].seconds)
        if (rest >= units[u].seconds)
            parts = bl_labelf("%s %lld%c", parts.text, rest / units[u].seconds, units[u].letter);
    return bl_labelf("%s%s", seconds < 0 ? "-" : "", seconds ? parts.text + 1 : "0");
}

bl_label bl_calendar_label(const cJSON *calendar, double time)
{
    return calendar ? bl_clock_label(llround(bl_calendar_clock(calendar, time)), ' ')
                    : whole_duration(llround(time));
}
