/* What node failures and preemption cost a whole run, warm-up and cool-down included. */
#include "app/measure/parts.h"
#include "app/measure/stints.h"

/* A job that loses a stint also loses what it did before it was suspended. */
static double lost_core_hours(const bl_schedule *schedule, bl_stint stint)
{
    double lost = 0;
    do
        lost += stint.amount.cores * bl_hours(bl_stint_length(&stint));
    while (bl_step_back_in_attempt(schedule, &stint));
    return lost;
}

static void record_failures(const bl_meter *meter)
{
    const bl_schedule *schedule = meter->schedule;
    double count = (double)schedule->node_failures, hit = 0, lost = 0, killed = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate == BL_FAILED) {
            hit++;
            lost += lost_core_hours(schedule, stint);
            killed += i < schedule->count;
        }
    }
    bl_record(meter, BL_METRIC_FAILURES, count);
    bl_record(meter, BL_METRIC_JOBS_HIT, hit);
    bl_record(meter, BL_METRIC_JOBS_PER_FAILURE, bl_ratio(hit, count));
    bl_record(meter, BL_METRIC_LOST_TO_FAILURES, lost);
    bl_record(meter, BL_METRIC_OUT_OF_RETRIES, killed);
}

static bool record_preemption(const bl_meter *meter, bl_error *error)
{
    const bl_schedule *schedule = meter->schedule;
    bool *counted = bl_alloc(schedule->count, sizeof *counted, error);
    if (!counted)
        return false;
    double jobs = 0, lost = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate == BL_PREEMPTED) {
            jobs += !counted[stint.job];
            counted[stint.job] = true;
            lost += lost_core_hours(schedule, stint);
        }
    }
    free(counted);
    if (jobs > 0) {
        bl_record(meter, BL_METRIC_PREEMPTED, jobs);
        bl_record(meter, BL_METRIC_LOST_TO_PREEMPTION, lost);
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
    return !meter->schedule->setbacks || !bl_wants_part(meter, BL_PART_PREEMPTION) ||
           record_preemption(meter, error);
}
