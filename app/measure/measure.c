#include "app/measure/measure.h"

#include "app/measure/parts.h"

/* The engine keeps these as it goes. */
static bool measure_peaks(const bl_meter *meter, bl_error *error)
{
    (void)error;
    bl_record_metric(meter, BL_METRIC_PEAK_CORES, (double)meter->schedule->peak_cores);
    bl_record_metric(meter, BL_METRIC_PEAK_JOBS, (double)meter->schedule->peak_jobs);
    bl_record_metric(meter, BL_METRIC_LONGEST_QUEUE, (double)meter->schedule->longest_queue);
    return true;
}

static bool measure_purchase(const bl_meter *meter, bl_error *error)
{
    (void)error;
    if (meter->subject->purchase.has_prices)
        bl_record_metric(meter, BL_METRIC_PURCHASE, meter->subject->purchase.cost);
    return true;
}

/* No step needs another. Their order is that of a result's keys and of a CSV's columns. */
static bl_measuring_step *const steps[] = {
    bl_measure_jobs,     bl_measure_usage,    bl_measure_utilization, bl_measure_energy,
    bl_measure_sleep,    bl_measure_capping,  bl_measure_obstacles,   bl_measure_stranding,
    measure_peaks,       bl_measure_feedback, bl_measure_sharing,     bl_measure_interruptions,
    bl_measure_draining, measure_purchase,    bl_measure_groups,
};

bool bl_measure(const bl_subject *subject, const bl_schedule *schedule, const char *const *wanted,
                cJSON *run, bl_error *error)
{
    bl_wanted set;
    bl_meter meter = {subject, schedule, &set, run};
    bool ok = bl_wanted_init(&set, wanted, error);
    for (size_t i = 0; ok && i < BL_COUNT(steps); i++)
        ok = steps[i](&meter, error);
    return ok && bl_json_check(run, error);
}

bool bl_measure_some(const bl_subject *subject, const bl_schedule *schedule, const uint32_t *jobs,
                     size_t count, const char *const *wanted, cJSON *group, bl_error *error)
{
    bl_wanted set;
    bl_meter meter = {subject, schedule, &set, group};
    return bl_wanted_init(&set, wanted, error) && bl_measure_members(&meter, jobs, count, error) &&
           bl_json_check(group, error);
}
