#include "app/prepare/warm_start.h"

#include "app/prepare/recorded.h"
#include "base/units.h"

/* Leaves what remained of the job at `edge`, which is nothing if it had ended. */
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

static bool inherit_jobs(bl_experiment *self, bl_time edge, bl_jobs *jobs, bl_error *error)
{
    const bl_jobs *logged = &self->log->jobs;
    size_t running = 0, unknown = 0;
    for (size_t i = 0; i < logged->count && logged->items[i].eligible < edge; i++) {
        bl_job job = logged->items[i];
        unknown += job.wait < 0;
        if (job.wait < 0 || !cut_at(&job, edge, self->grace))
            continue;
        running += (job.flags & BL_JOB_UNDER_WAY) != 0;
        job.eligible = BL_MIN(job.eligible, self->begin);
        job.submit = BL_MIN(job.submit, job.eligible);
        if (!bl_vec_push(jobs, job, error))
            return false;
    }
    return bl_note(&self->notes, error,
                   "The window starts warm, with %s running and %s queued. They are left out of "
                   "the waits.",
                   bl_human_tally((double)running, "job").text,
                   bl_human_count((double)(jobs->count - running)).text) &&
           (unknown == 0 ||
            bl_note(&self->notes, error, "The warm start leaves out %s with no recorded wait.",
                    bl_human_tally((double)unknown, "earlier job").text));
}

bool bl_warm_start(bl_experiment *self, bl_error *error)
{
    if (!self->options.warm_start)
        return true;
    if (!self->options.from)
        return bl_fail(error, "--warm-start needs the start of a window; give --from WHEN");
    if (!bl_require_waits(self->log->jobs.items, self->log->jobs.count, "--warm-start", error))
        return false;
    /* The window opens as its first job arrives, which scaling may have moved in time. */
    bl_time edge = bl_experiment_logged(self, &self->jobs[0])->eligible;
    self->begin = self->jobs[0].eligible;
    bl_jobs jobs = {0};
    bool ok = inherit_jobs(self, edge, &jobs, error);
    self->inherited = jobs.count;
    for (size_t i = 0; ok && i < self->job_count; i++)
        ok = bl_vec_push(&jobs, self->jobs[i], error);
    if (!ok) {
        free(jobs.items);
        return false;
    }
    free(self->changed.items);
    self->changed = jobs;
    self->jobs = jobs.items;
    self->job_count = jobs.count;
    return true;
}
