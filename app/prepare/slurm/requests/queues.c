/* The queue that a job ran in is an outcome if it named several. A policy that knows only one queue
 * for each job, and the engine when it admits the job, need one that does not depend on that. */
#include "app/prepare/slurm/requests/steps.h"
#include "sim/plan/screen.h"

/* Lists the job once for each queue that it named. */
static bool add_candidates(const bl_workload *log, bl_job job, bl_jobs *candidates, bl_error *error)
{
    const bl_name *queues = bl_job_wishes(&log->names, &job)->queues;
    for (size_t q = 0; q < BL_QUEUE_CHOICES_MAX && queues[q]; q++) {
        job.queue = queues[q];
        if (!bl_vec_push(candidates, job, error))
            return false;
    }
    return true;
}

bool bl_restate_queues(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                       bl_error *error)
{
    bl_jobs candidates = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < log->jobs.count; i++)
        ok = add_candidates(log, log->jobs.items[i], &candidates, error);
    if (candidates.count == 0)
        return ok;
    bl_setup setup = {.jobs = candidates.items,
                      .job_count = candidates.count,
                      .names = &log->names,
                      .machine = machine,
                      .queues = queues};
    bool *is_refused = ok ? bl_alloc(candidates.count, sizeof *is_refused, error) : NULL;
    ok = is_refused && bl_screen_jobs(&setup, is_refused, error);
    for (size_t i = candidates.count; ok && i-- > 0;) {
        const bl_job *candidate = &candidates.items[i];
        if (!is_refused[i] && !bl_job_is_over_time(&queues[candidate->queue], candidate))
            log->jobs.items[candidate->origin].queue = candidate->queue;
    }
    free(is_refused);
    free(candidates.items);
    return ok;
}
