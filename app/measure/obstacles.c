/* What held jobs up, in the queue and before it. */
#include "app/measure/parts.h"

/* All of a job's wait after its embargo goes to the obstacle that it met then. */
static bool record_waiting(const bl_meter *meter, bl_error *error)
{
    uint32_t resources = bl_machine_resource_count(meter->subject->setup.machine);
    double *waited = bl_alloc(BL_LACKS + resources, sizeof *waited, error), embargoed = 0;
    if (!waited)
        return false;
    bl_range measured = meter->subject->measured;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_outcome *outcome = &meter->schedule->outcomes[i];
        if (!bl_outcome_ran(outcome))
            continue;
        bl_time queued = bl_schedule_queued(meter->schedule, i);
        embargoed += (double)(queued - outcome->arrival);
        waited[outcome->obstacle] += (double)(outcome->start - queued);
    }
    double total = embargoed;
    for (size_t obstacle = BL_OUTRANKED; obstacle < BL_LACKS + resources; obstacle++)
        total += waited[obstacle];
    for (uint32_t resource = 0; resource < resources; resource++)
        bl_record_for_resource(meter, BL_METRIC_HELD_UP_BY_CORES, resource,
                               bl_ratio(waited[BL_LACKS + resource], total));
    bl_record_metric(meter, BL_METRIC_HELD_UP_BY_POLICY, bl_ratio(waited[BL_OUTRANKED], total));
    bl_record_metric(meter, BL_METRIC_HELD_UP_BY_LIMIT, bl_ratio(waited[BL_LIMITED], total));
    bl_record_metric(meter, BL_METRIC_HELD_UP_BY_HOLD, bl_ratio(embargoed, total));
    const bl_signal *signals = meter->subject->setup.signals;
    if (signals[BL_PRICE].series || signals[BL_CARBON].series)
        bl_record_metric(meter, BL_METRIC_HELD_UP_BY_SHIFT, bl_ratio(waited[BL_SHIFTED], total));
    if (meter->subject->setup.power_cap)
        bl_record_metric(meter, BL_METRIC_HELD_UP_BY_POWER,
                         bl_ratio(waited[BL_LACKS_POWER], total));
    free(waited);
    return true;
}

static void record_deferrals(const bl_meter *meter)
{
    double jobs = 0, delay = 0;
    bl_range measured = meter->subject->measured;
    bool can_defer = meter->subject->setup.dependencies || meter->subject->setup.admission;
    for (size_t i = measured.first; can_defer && i < measured.first + measured.count; i++) {
        const bl_outcome *outcome = &meter->schedule->outcomes[i];
        bl_time late = outcome->arrival - meter->subject->setup.jobs[i].eligible;
        if (late > 0 && bl_outcome_ran(outcome)) {
            delay += bl_seconds(late);
            jobs++;
        }
    }
    bl_record_metric(meter, BL_METRIC_DEFERRED, jobs);
    bl_record_metric(meter, BL_METRIC_DEFERRED_DELAY, bl_ratio(delay, jobs));
}

bool bl_measure_obstacles(const bl_meter *meter, bl_error *error)
{
    if (!bl_wants_part(meter, BL_PART_OBSTACLES))
        return true;
    if (!record_waiting(meter, error))
        return false;
    /* Under feedback a job that arrives late was not held back: it had not yet been sent. */
    if (!meter->subject->setup.feedback)
        record_deferrals(meter);
    return true;
}
