#include "app/prepare/unreplayed.h"

bool bl_select_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                          bl_jobs *jobs, bl_error *error)
{
    bl_time from, until;
    bool ok = bl_place_window(log, options, &from, &until, error);
    if (options->first && window.count == (size_t)options->first)
        until = log->jobs.items[window.first + window.count - 1].eligible + 1;
    for (size_t i = 0; ok && i < log->unreplayed.count; i++) {
        const bl_job *job = &log->unreplayed.items[i];
        ok = job->eligible < from || job->eligible >= until || bl_vec_push(jobs, *job, error);
    }
    return ok;
}
