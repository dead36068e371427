#include "app/prepare/recorded.h"

#include "base/heap.h"
#include "sim/timeline.h"

bool bl_require_waits(const bl_job *jobs, size_t count, const char *purpose, bl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (bl_job_has_start(&jobs[i]))
            return true;
    return bl_fail(error,
                   "%s needs recorded waits, and these jobs have none; use a log with start times",
                   purpose);
}

static bool require_logged_jobs(const bl_job_set *jobs, const bl_options *options, bl_error *error)
{
    if (jobs->arrival_scale != 1)
        return bl_fail(error, "recorded waits hold only for the log's own arrivals; leave out "
                              "--load and --arrival-scale");
    if (options->requests || options->cpu_job_cores || options->checkpoint)
        return bl_fail(error, "recorded waits hold only for the log's own requests; leave out "
                              "--requests, --cpu-job-cores and --checkpoint");
    return bl_require_waits(jobs->items, jobs->count, "showing what really happened", error);
}

static bl_outcome recorded_outcome(const bl_job *job, bl_time grace)
{
    if (bl_job_never_ran(job)) {
        bl_time withdrawn = BL_MAX(job->eligible, job->submit + job->patience);
        return (bl_outcome){job->eligible, withdrawn, withdrawn, BL_CANCELLED, BL_NO_OBSTACLE};
    }
    if (job->wait < 0)
        return (bl_outcome){.arrival = job->eligible, .fate = BL_REJECTED};
    bl_time start = job->eligible + job->wait, runtime = bl_job_runtime(job, grace);
    return (bl_outcome){job->eligible, start, start + runtime,
                        runtime < job->runtime ? BL_TIMED_OUT : BL_FINISHED, BL_NO_OBSTACLE};
}

static bool find_peaks(const bl_job *jobs, bl_schedule *schedule, bl_error *error)
{
    bl_timeline timeline = {0};
    bool ok = bl_timeline_init(&timeline, schedule, error);
    int64_t cores = 0, running = 0;
    for (size_t i = 0; ok && i < timeline.count; i++) {
        int64_t sign = timeline.items[i].starts ? 1 : -1;
        cores += sign * jobs[timeline.items[i].stint].cores;
        running += sign;
        schedule->peak_cores = BL_MAX(schedule->peak_cores, cores);
        schedule->peak_jobs = BL_MAX(schedule->peak_jobs, (size_t)running);
    }
    free(timeline.items);
    return ok;
}

static bool find_longest_queue(bl_schedule *schedule, bl_error *error)
{
    bl_heap starts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < schedule->count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        ok = bl_heap_push(&starts, (bl_heap_entry){.key = outcome->start}, error);
        while (starts.count > 0 && starts.items[0].key <= outcome->arrival)
            bl_heap_pop(&starts);
        schedule->longest_queue = BL_MAX(schedule->longest_queue, starts.count);
    }
    free(starts.items);
    return ok;
}

bl_job *bl_released_jobs(const bl_job_set *jobs, const bl_dependencies *dependencies,
                         bl_error *error)
{
    bl_job *released = bl_duplicate(jobs->items, jobs->count, sizeof *released, error);
    for (size_t i = 0; released && i < dependencies->count; i++) {
        const bl_dependency *link = &dependencies->items[i];
        bl_outcome after = recorded_outcome(&jobs->items[link->after], jobs->grace);
        bl_time met = (link->awaits == BL_ITS_END ? after.end : after.start) + link->think;
        bl_job *job = &released[link->job];
        bl_time delay = BL_MAX(BL_MIN(met - job->eligible, job->wait), 0);
        job->eligible += delay;
        job->wait -= delay;
    }
    return released;
}

static bool delay_arrivals(bl_schedule *schedule, const bl_job_set *jobs,
                           const bl_dependencies *dependencies, bl_error *error)
{
    bl_job *released = bl_released_jobs(jobs, dependencies, error);
    for (size_t i = 0; released && i < jobs->count; i++)
        schedule->outcomes[i].arrival = released[i].eligible;
    bool ok = released != NULL;
    free(released);
    return ok;
}

bool bl_recorded_schedule(bl_schedule *schedule, const bl_job_set *jobs, const bl_demands *demands,
                          const bl_dependencies *dependencies, const bl_options *options,
                          bl_error *error)
{
    *schedule = (bl_schedule){0};
    if (!require_logged_jobs(jobs, options, error))
        return false;
    schedule->outcomes = bl_alloc(jobs->count, sizeof *schedule->outcomes, error);
    if (!schedule->outcomes)
        return false;
    schedule->jobs = jobs->items;
    schedule->demands = demands;
    schedule->count = jobs->count;
    for (size_t i = 0; i < schedule->count; i++)
        schedule->outcomes[i] = recorded_outcome(&jobs->items[i], jobs->grace);
    return find_peaks(jobs->items, schedule, error) && find_longest_queue(schedule, error) &&
           (!dependencies || delay_arrivals(schedule, jobs, dependencies, error));
}
