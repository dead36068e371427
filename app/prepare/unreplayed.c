#include "app/prepare/unreplayed.h"

#include <math.h>

#include "app/prepare/job_set.h"
#include "base/units.h"
#include "workloads/formats/nextflow.h"

/* Nearly every export has a few, which change no answer. */
static const double FRACTION_THAT_MATTERS = 0.02;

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

/* It stops counting once there is more than `enough`. */
static double work_of(const bl_jobs *jobs, bl_range range, double enough)
{
    double work = 0;
    for (size_t i = range.first; i < range.first + range.count && work <= enough; i++)
        if (!bl_job_never_ran(&jobs->items[i]))
            work += jobs->items[i].cores * bl_hours(jobs->items[i].runtime);
    return work;
}

bool bl_note_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                        bl_notes *notes, bl_error *error)
{
    /* Cached tasks did their work in an earlier run. */
    if (notes->go_unread || log->unreplayed.count == 0 ||
        bl_tally_count(&log->dropped, BL_NEXTFLOW_CACHED) > 0)
        return true;
    bl_jobs left_out = {0};
    bool ok = bl_select_unreplayed(log, options, window, &left_out, error);
    double missing = work_of(&left_out, (bl_range){0, left_out.count}, (double)INFINITY),
           all = missing + work_of(&log->jobs, window, missing / FRACTION_THAT_MATTERS);
    ok = ok && (missing <= FRACTION_THAT_MATTERS * all ||
                bl_note(notes, error,
                        "The replay leaves out %s that the log shows still running or requeued, "
                        "with %s of the work, so its waits may be too short.",
                        bl_human_tally((double)left_out.count, "job").text,
                        bl_human_percent(missing / all).text));
    free(left_out.items);
    return ok;
}
