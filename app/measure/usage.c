#include "app/measure/usage.h"

#include "app/measure/parts.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"
#include "app/measure/workflow.h"
#include "app/prepare/unreplayed.h"
#include "base/units.h"
#include "sim/gpus/gpu_fractions.h"
#include "sim/peak.h"

/* What was used, and what was held by the jobs whose use is known. */
typedef struct measured {
    double used, held;
} measured;

/* Amounts multiplied by a bl_time. */
typedef struct holding {
    double wall, core_time, byte_time, gpu_time;
} holding;

typedef struct totals {
    holding held;
    measured cpu, memory, read, written;
} totals;

static inline void hold(holding *sum, bl_resources amount, bl_time time)
{
    sum->wall += (double)time;
    sum->core_time += amount.cores * (double)time;
    sum->byte_time += (double)amount.memory * (double)time;
    sum->gpu_time += amount.gpus * (double)time;
}

static inline void add_measured(measured *sum, float amount, double weight, double held)
{
    if (amount >= 0) {
        sum->used += (double)amount * weight;
        sum->held += held;
    }
}

/* `done` is the fraction of its logged run that the job got through. */
static inline void add_job(totals *sum, const bl_usage *used, holding held, double done)
{
    sum->held.wall += held.wall;
    sum->held.core_time += held.core_time;
    sum->held.byte_time += held.byte_time;
    sum->held.gpu_time += held.gpu_time;
    add_measured(&sum->cpu, used->cpu_seconds, done * BL_SECOND, held.core_time);
    add_measured(&sum->read, used->bytes_read, done, 1);
    add_measured(&sum->written, used->bytes_written, done, 1);
    if (held.byte_time > 0)
        add_measured(&sum->memory, used->peak_memory, held.wall, held.byte_time);
}

/* All but the wall hours and the CPU-hours. */
static void record_others(const bl_meter *meter, const totals *sum)
{
    const double unknown = NAN;
    bl_record_metric(meter, BL_METRIC_GB_HOURS,
                     sum->held.byte_time > 0 ? sum->held.byte_time / BL_GIB / BL_HOUR : unknown);
    bl_record_metric(meter, BL_METRIC_GPU_HOURS, sum->held.gpu_time / BL_HOUR);
    bl_record_metric(meter, BL_METRIC_BYTES_READ, sum->read.held > 0 ? sum->read.used : unknown);
    bl_record_metric(meter, BL_METRIC_BYTES_WRITTEN,
                     sum->written.held > 0 ? sum->written.used : unknown);
    bl_record_metric(meter, BL_METRIC_CPU_EFFICIENCY, bl_ratio(sum->cpu.used, sum->cpu.held));
    bl_record_metric(meter, BL_METRIC_MEMORY_EFFICIENCY,
                     bl_ratio(sum->memory.used, sum->memory.held));
}

static bool add_recorded(const bl_workload *log, const bl_job *jobs, size_t count,
                         const bl_billing *billing, cJSON *result, bl_error *error)
{
    bl_peak peak;
    bl_wanted all;
    if (!bl_wanted_init(&all, NULL, error) || !bl_recorded_peak(jobs, count, &peak, error))
        return false;
    totals sum = {0};
    double cost = 0;
    size_t unpriced = 0;
    for (size_t i = 0; i < count; i++) {
        holding held = {0};
        hold(&held, bl_job_resources(&jobs[i]), jobs[i].runtime);
        held.gpu_time *= bl_logged_gpu_fraction(log, &jobs[i]);
        add_job(&sum, &jobs[i].used, held, 1);
        double price = bl_billing_price_or_nan(
            billing, &jobs[i], (bl_placing){.nodes = jobs[i].nodes}, jobs[i].runtime);
        if (isnan(price))
            unpriced++;
        else
            cost += price;
    }
    const bl_meter meter = {.wanted = &all, .object = result};
    bl_record_metric(&meter, BL_METRIC_WALL_HOURS, sum.held.wall / BL_HOUR);
    bl_record_metric(&meter, BL_METRIC_CPU_HOURS, sum.held.core_time / BL_HOUR);
    record_others(&meter, &sum);
    bl_record_metric(&meter, BL_METRIC_PEAK_CORES, (double)peak.cores);
    bl_record_metric(&meter, BL_METRIC_PEAK_JOBS, (double)peak.jobs);
    bl_record_charge(&meter, cost, unpriced, billing);
    return true;
}

bool bl_add_log_usage(const bl_workload *log, const bl_options *options, bl_range window,
                      const bl_billing *billing, cJSON *result, bl_error *error)
{
    bl_jobs all = {0};
    bool ok = bl_select_unreplayed(log, options, window, &all, error);
    size_t unreplayed = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!(all.items[i].flags & (BL_JOB_CACHED | BL_JOB_NEVER_RAN)))
            all.items[unreplayed++] = all.items[i];
    all.count = unreplayed;
    /* The window's jobs are copied only if others must join them or some must go. */
    const bl_job *jobs = window.count ? log->jobs.items + window.first : NULL;
    bool copies = unreplayed > 0;
    for (size_t i = 0; i < window.count; i++)
        copies |= (jobs[i].flags & BL_JOB_NEVER_RAN) != 0;
    for (size_t i = 0; ok && copies && i < window.count; i++)
        ok = jobs[i].flags & BL_JOB_NEVER_RAN || bl_vec_push(&all, jobs[i], error);
    ok = ok && bl_jobs_sort(&all, error) &&
         add_recorded(log, copies ? all.items : jobs, copies ? all.count : window.count, billing,
                      result, error);
    bl_json_add_number(bl_json_at(result, "usage"), "unreplayed_jobs", (double)unreplayed);
    free(all.items);
    return ok && (!bl_has_seqera_metrics(log, options) ||
                  bl_add_seqera_metrics(log, billing, result, error));
}

bool bl_measure_usage(const bl_meter *meter, bl_error *error)
{
    (void)error;
    if (!bl_wants_part(meter, BL_PART_USAGE))
        return true;
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    totals sum = {0};
    bl_range range = subject->measured;
    for (size_t i = range.first; i < range.first + range.count; i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        holding held = {0};
        do
            hold(&held, stint.amount, bl_stint_length(&stint));
        while (bl_step_back_in_attempt(schedule, &stint));
        if (held.wall == 0)
            continue;
        hold(&held, stint.amount, bl_schedule_head_start(schedule, i));
        held.gpu_time *=
            bl_stint_gpu_fraction(subject->setup.machine, subject->log, schedule, &stint);
        const bl_job *job = &subject->setup.jobs[i];
        double logged = (double)bl_subject_logged(subject, job)->runtime;
        bl_time reached = llround(bl_schedule_progress(schedule, i));
        double done =
            (double)bl_work_by(&subject->setup.checkpoints, reached) * bl_speed_kept(subject, job);
        add_job(&sum, &job->used, held, done < logged ? done / logged : 1);
    }
    bl_record_metric(meter, BL_METRIC_WALL_HOURS, sum.held.wall / BL_HOUR);
    record_others(meter, &sum);
    return true;
}
