#include "app/study/unreplayed.h"

/* Leaves `time` as it is if there is no such edge. */
static bool place_edge(const bl_workload *log, const char *text, const char *zone_name,
                       bl_time *time, bl_error *error)
{
    bl_moment moment;
    if (!text || log->jobs.count == 0)
        return true;
    if (!bl_parse_moment(text, &moment, error))
        return false;
    *time = moment.time + (moment.is_date ? 0 : log->jobs.items[0].eligible);
    return !moment.is_date || bl_place_date(log, zone_name, time, error);
}

bool bl_select_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                          bl_jobs *jobs, bl_error *error)
{
    bl_time from = -BL_NEVER, until = BL_NEVER;
    bool ok = place_edge(log, options->from, options->timezone, &from, error) &&
              place_edge(log, options->until, options->timezone, &until, error);
    if (options->first && window.count == (size_t)options->first)
        until = log->jobs.items[window.first + window.count - 1].eligible + 1;
    for (size_t i = 0; ok && i < log->unreplayed.count; i++) {
        const bl_job *job = &log->unreplayed.items[i];
        ok = job->eligible < from || job->eligible >= until || bl_vec_push(jobs, *job, error);
    }
    return ok;
}
