#include "app/scenario/window.h"

#include "base/date.h"
#include "base/units.h"

size_t bl_count_before(const bl_job *jobs, size_t count, bl_time time)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (jobs[middle].eligible < time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

bool bl_log_has_dates(const bl_workload *log)
{
    const int64_t start_of_1980 = 315532800;
    return log->jobs.count > 0 &&
           log->epoch + log->jobs.items[0].eligible / BL_SECOND >= start_of_1980;
}

bl_zone *bl_open_log_zone(const bl_workload *log, const char *zone_name, bl_error *error)
{
    return bl_zone_open(zone_name ? zone_name : bl_offset_label(log->utc_offset).text, error);
}

bl_label bl_log_date(const bl_workload *log, bl_time time)
{
    return bl_log_has_dates(log)
               ? bl_clock_label(log->epoch + log->utc_offset + time / BL_SECOND, 'T')
               : (bl_label){""};
}

/* Only a named zone knows of clock changes; without one the log's single offset holds. */
static bool place_date(const bl_workload *log, const char *zone_name, bl_time *time,
                       bl_error *error)
{
    bl_zone *zone = zone_name ? bl_zone_open(zone_name, error) : NULL;
    if (zone_name && !zone)
        return false;
    *time = zone ? bl_zone_instant(zone, *time).earlier : *time - log->utc_offset * BL_SECOND;
    *time -= log->epoch * BL_SECOND;
    bl_zone_close(zone);
    return true;
}

bool bl_place_moment(const bl_workload *log, const char *zone_name, bl_moment moment, bl_time *time,
                     bl_error *error)
{
    *time = moment.time + (moment.is_date ? 0 : log->jobs.items[0].eligible);
    return !moment.is_date || place_date(log, zone_name, time, error);
}

static bool place_edge(const bl_workload *log, const char *text, const char *zone_name,
                       bl_time *time, bl_error *error)
{
    bl_moment moment;
    return !text || log->jobs.count == 0 ||
           (bl_parse_moment(text, &moment, error) &&
            bl_place_moment(log, zone_name, moment, time, error));
}

bool bl_place_window(const bl_workload *log, const bl_options *options, bl_time *from,
                     bl_time *until, bl_error *error)
{
    *from = -BL_NEVER;
    *until = BL_NEVER;
    return place_edge(log, options->from, options->timezone, from, error) &&
           place_edge(log, options->until, options->timezone, until, error);
}

bool bl_select_window(const bl_workload *log, const bl_options *options, bl_range *window,
                      bl_error *error)
{
    bl_time from, until;
    if (!bl_place_window(log, options, &from, &until, error))
        return false;
    size_t first = bl_count_before(log->jobs.items, log->jobs.count, from),
           end = bl_count_before(log->jobs.items, log->jobs.count, until);
    if (first >= end && log->jobs.count > 0) {
        bl_time span = log->jobs.items[log->jobs.count - 1].eligible - log->jobs.items[0].eligible;
        return bl_fail(error,
                       "no job lies between --from and --until; the log spans %s, and `batchlab "
                       "inspect` gives its dates",
                       bl_human_duration(bl_seconds(span)).text);
    }
    *window = (bl_range){first, end - first};
    if (options->first)
        window->count = BL_MIN(window->count, (size_t)options->first);
    return true;
}

bool bl_select_measured(const bl_job *jobs, size_t count, const bl_options *options,
                        bl_range *measured, bl_error *error)
{
    bl_trim warmup = {0}, cooldown = {0};
    *measured = (bl_range){0, count};
    if ((options->warmup && !bl_parse_trim(options->warmup, &warmup, error)) ||
        (options->cooldown && !bl_parse_trim(options->cooldown, &cooldown, error)))
        return false;
    if (count == 0)
        return true;
    size_t first = bl_count_before(jobs, count, jobs[0].eligible + warmup.time) +
                   (size_t)(warmup.fraction * (double)count);
    size_t end = bl_count_before(jobs, count, jobs[count - 1].eligible - cooldown.time + 1) -
                 (size_t)(cooldown.fraction * (double)count);
    *measured = (bl_range){first, end - first};
    return first < end ||
           bl_fail(error, "--warmup and --cooldown leave no job to measure; shorten them");
}
