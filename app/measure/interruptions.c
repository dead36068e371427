/* What node failures, preemption and checkpoints cost a whole run, warm-up and cool-down included.
 */
#include "app/measure/attempts.h"
#include "app/measure/parts.h"

static void record_worst_failure(const bl_meter *meter)
{
    const bl_schedule *schedule = meter->schedule;
    double jobs = (double)NAN, node_hours = (double)NAN;
    for (size_t i = 0; i < schedule->crashes.count; i++) {
        bl_loss loss = bl_crash_loss(&meter->subject->setup, schedule, &schedule->crashes.items[i]);
        jobs = fmax(jobs, loss.jobs);
        node_hours = fmax(node_hours, loss.node_hours);
    }
    bl_record_metric(meter, BL_METRIC_MOST_JOBS_HIT, jobs);
    bl_record_metric(meter, BL_METRIC_MOST_NODE_HOURS_LOST, node_hours);
}

static void record_failures(const bl_meter *meter)
{
    const bl_schedule *schedule = meter->schedule;
    double count = (double)schedule->crashes.count, killed = 0;
    bl_loss loss = {.node_hours = schedule->placements ? 0 : (double)NAN};
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++)
        if (bl_schedule_stint(schedule, i).fate == BL_FAILED) {
            bl_add_loss(&loss, &meter->subject->setup, schedule, i);
            killed += i < schedule->count;
        }
    bl_record_metric(meter, BL_METRIC_FAILURES, count);
    bl_record_metric(meter, BL_METRIC_JOBS_HIT, loss.jobs);
    bl_record_metric(meter, BL_METRIC_JOBS_PER_FAILURE, bl_ratio(loss.jobs, count));
    bl_record_metric(meter, BL_METRIC_LOST_TO_FAILURES, loss.core_hours);
    bl_record_metric(meter, BL_METRIC_OUT_OF_RETRIES, killed);
    bl_record_metric(meter, BL_METRIC_NODE_HOURS_LOST, loss.node_hours);
    bl_record_metric(meter, BL_METRIC_NODE_HOURS_PER_FAILURE, bl_ratio(loss.node_hours, count));
    record_worst_failure(meter);
}

static void record_checkpoints(const bl_meter *meter)
{
    const bl_schedule *schedule = meter->schedule;
    double count = 0, core_time = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate == BL_SUSPENDED)
            continue;
        bl_attempt attempt = bl_attempt_ending(&meter->subject->setup, schedule, i);
        count += (double)attempt.checkpoints;
        core_time += stint.amount.cores * attempt.overhead;
    }
    bl_record_metric(meter, BL_METRIC_CHECKPOINTS, count);
    bl_record_metric(meter, BL_METRIC_CHECKPOINT_CORE_HOURS, core_time / (double)BL_HOUR);
}

static bool record_preemption(const bl_meter *meter, bl_error *error)
{
    const bl_schedule *schedule = meter->schedule;
    bool *counted = bl_alloc(schedule->count, sizeof *counted, error);
    if (!counted)
        return false;
    double jobs = 0;
    bl_loss loss = {0};
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate == BL_PREEMPTED) {
            jobs += !counted[stint.job];
            counted[stint.job] = true;
            bl_add_loss(&loss, &meter->subject->setup, schedule, i);
        }
    }
    free(counted);
    if (jobs > 0) {
        bl_record_metric(meter, BL_METRIC_PREEMPTED, jobs);
        bl_record_metric(meter, BL_METRIC_LOST_TO_PREEMPTION, loss.core_hours);
    }
    return true;
}

static bool nodes_can_fail(const bl_setup *setup)
{
    for (size_t i = 0; i < setup->machine->outages.count; i++)
        if (setup->machine->outages.items[i].onset == BL_CRASH)
            return true;
    return setup->failures.mtbf > 0;
}

bool bl_measure_interruptions(const bl_meter *meter, bl_error *error)
{
    if (nodes_can_fail(&meter->subject->setup) && bl_wants_part(meter, BL_PART_FAILURES))
        record_failures(meter);
    if (meter->subject->setup.checkpoints.every && bl_wants_part(meter, BL_PART_CHECKPOINTS))
        record_checkpoints(meter);
    return !meter->schedule->setbacks || !bl_wants_part(meter, BL_PART_PREEMPTION) ||
           record_preemption(meter, error);
}
