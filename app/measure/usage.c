#include "app/measure/usage.h"

#include <math.h>

#include "app/measure/score.h"
#include "app/measure/statistics.h"
#include "app/prepare/unreplayed.h"
#include "base/units.h"
#include "sim/peak.h"

/* What was used, and what was held by the jobs whose use is known. */
typedef struct measured {
    double used, held;
} measured;

/* Times are in the unit of bl_time. */
typedef struct totals {
    double wall, core_time, byte_time, gpu_time;
    measured cpu, memory, read, written;
} totals;

static inline void add_measured(measured *sum, float amount, double weight, double held)
{
    if (amount >= 0) {
        sum->used += (double)amount * weight;
        sum->held += held;
    }
}

/* `share` is how much of its logged run the job got through. */
static inline void add_job(totals *sum, const bl_job *job, double elapsed, double share)
{
    double core_time = job->cores * elapsed, byte_time = (double)job->memory * elapsed;
    sum->wall += elapsed;
    sum->core_time += core_time;
    sum->byte_time += byte_time;
    sum->gpu_time += job->gpus * elapsed;
    add_measured(&sum->cpu, job->used.cpu_seconds, share * BL_SECOND, core_time);
    add_measured(&sum->read, job->used.bytes_read, share, 1);
    add_measured(&sum->written, job->used.bytes_written, share, 1);
    if (job->memory > 0)
        add_measured(&sum->memory, job->used.peak_memory, elapsed, byte_time);
}

static void add_known(cJSON *usage, const char *key, bool known, double value)
{
    if (!bl_json_at(usage, key))
        bl_json_add_number(usage, key, known ? value : (double)NAN);
}

static void add_totals(cJSON *usage, const totals *sum)
{
    add_known(usage, "wall_hours", true, sum->wall / BL_HOUR);
    add_known(usage, "cpu_hours", true, sum->core_time / BL_HOUR);
    add_known(usage, "gb_hours", sum->byte_time > 0, sum->byte_time / BL_GIB / BL_HOUR);
    add_known(usage, "gpu_hours", true, sum->gpu_time / BL_HOUR);
    add_known(usage, "bytes_read", sum->read.held > 0, sum->read.used);
    add_known(usage, "bytes_written", sum->written.held > 0, sum->written.used);
    add_known(usage, "cpu_efficiency", sum->cpu.held > 0, sum->cpu.used / sum->cpu.held);
    add_known(usage, "memory_efficiency", sum->memory.held > 0,
              sum->memory.used / sum->memory.held);
}

static bool add_recorded(const bl_job *jobs, size_t count, const bl_billing *billing, cJSON *result,
                         bl_error *error)
{
    bl_peak peak;
    if (!bl_recorded_peak(jobs, count, &peak, error))
        return false;
    totals sum = {0};
    double cost = 0;
    for (size_t i = 0; i < count; i++) {
        add_job(&sum, &jobs[i], (double)jobs[i].runtime, 1);
        cost += bl_billing_price(billing, &jobs[i], jobs[i].nodes, jobs[i].runtime);
    }
    cJSON *usage = bl_json_add_object(result, "usage");
    add_totals(usage, &sum);
    bl_json_add_number(usage, "peak_cores", (double)peak.cores);
    bl_json_add_number(usage, "peak_jobs", (double)peak.jobs);
    cJSON *charge = bl_json_add_object(result, "charge");
    bl_json_add_number(charge, "total", cost);
    bl_json_add_text(charge, "unit", billing->unit);
    return true;
}

bool bl_add_log_usage(const bl_workload *log, const bl_options *options, bl_range window,
                      const bl_billing *billing, cJSON *result, bl_error *error)
{
    const bl_job *jobs = window.count ? log->jobs.items + window.first : NULL;
    bl_jobs all = {0};
    bool ok = bl_select_unreplayed(log, options, window, &all, error);
    size_t unreplayed = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!(all.items[i].flags & BL_JOB_CACHED))
            all.items[unreplayed++] = all.items[i];
    all.count = unreplayed;
    for (size_t i = 0; ok && unreplayed > 0 && i < window.count; i++)
        ok = bl_vec_push(&all, jobs[i], error);
    ok = ok && bl_jobs_sort(&all, error) &&
         add_recorded(unreplayed ? all.items : jobs, window.count + unreplayed, billing, result,
                      error);
    bl_json_add_number(bl_json_at(result, "usage"), "unreplayed_jobs", (double)unreplayed);
    free(all.items);
    return ok;
}

bool bl_add_run_usage(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                      bl_error *error)
{
    totals sum = {0};
    bl_range range = subject->measured;
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        if (!bl_outcome_ran(outcome))
            continue;
        const bl_job *job = &subject->setup.jobs[i];
        bl_time elapsed = outcome->end - outcome->start;
        double logged = (double)bl_subject_logged(subject, job)->runtime;
        double done = bl_schedule_work(schedule, i) * bl_speed_kept(subject, job);
        add_job(&sum, job, (double)elapsed, done < logged ? done / logged : 1);
    }
    cJSON *usage = bl_json_at(run, "usage");
    add_totals(usage ? usage : bl_json_add_object(run, "usage"), &sum);
    return bl_json_check(run, error);
}
