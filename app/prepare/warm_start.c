#include "app/prepare/warm_start.h"

#include "app/prepare/recorded.h"
#include "base/units.h"

/* Cuts off the part of the job that ran before `edge`. False if the job had ended by then. */
static bool cut_at(bl_job *job, bl_time edge, bl_time grace)
{
    bl_time elapsed = edge - (job->eligible + job->wait);
    if (elapsed <= 0)
        return true;
    job->flags |= BL_JOB_UNDER_WAY;
    job->wait += elapsed;
    job->runtime = bl_job_runtime(job, grace) - elapsed;
    job->limit = BL_MAX(job->limit - elapsed, 1);
    return job->runtime > 0;
}

static bool inherit_jobs(const bl_job_set *window, bl_time edge, bl_jobs *jobs, bl_notes *notes,
                         bl_error *error)
{
    const bl_jobs *logged = &window->log->jobs;
    size_t running = 0, unknown = 0;
    for (size_t i = 0; i < logged->count && logged->items[i].eligible < edge; i++) {
        bl_job job = logged->items[i];
        bl_time patience_left = job.submit + job.patience - edge;
        unknown += job.wait < 0 && !bl_job_never_ran(&job);
        bool is_there = bl_job_never_ran(&job) ? patience_left > 0
                                               : job.wait >= 0 && cut_at(&job, edge, window->grace);
        if (!is_there)
            continue;
        running += (job.flags & BL_JOB_UNDER_WAY) != 0;
        job.eligible = BL_MIN(job.eligible, window->begin);
        job.submit = BL_MIN(job.submit, job.eligible);
        if (job.flags & BL_JOB_IMPATIENT)
            job.patience = BL_MAX(window->begin + patience_left - job.submit, 0);
        if (!bl_vec_push(jobs, job, error))
            return false;
    }
    return bl_note(notes, error,
                   "The window starts warm, with %s running and %s queued. They are left out of "
                   "the waits.",
                   bl_human_tally((double)running, "job").text,
                   bl_human_count((double)(jobs->count - running)).text) &&
           (unknown == 0 ||
            bl_note(notes, error, "The warm start leaves out %s with no recorded wait.",
                    bl_human_tally((double)unknown, "earlier job").text));
}

bool bl_warm_start(bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    if (!jobs->is_window)
        return bl_fail(error, "--warm-start needs the start of a window; give --from WHEN");
    if (!bl_require_waits(jobs->log->jobs.items, jobs->log->jobs.count, "--warm-start", error))
        return false;
    /* The window opens as its first job arrives, which scaling may have moved in time. */
    bl_time edge = bl_job_set_logged(jobs, &jobs->items[0])->eligible;
    jobs->begin = jobs->items[0].eligible;
    bl_jobs all = {0};
    bool ok = inherit_jobs(jobs, edge, &all, notes, error);
    jobs->inherited = all.count;
    for (size_t i = 0; ok && i < jobs->count; i++)
        ok = bl_vec_push(&all, jobs->items[i], error);
    if (ok)
        bl_job_set_replace(jobs, all);
    else
        free(all.items);
    return ok;
}
