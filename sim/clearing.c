#include "sim/clearing.h"

static bool ended_by_itself(const bl_schedule *schedule, const bl_setup *setup, size_t job)
{
    bl_fate fate = schedule->outcomes[job].fate;
    if (fate == BL_CANCELLED) /* One that never ran in the log may have reached its limit. */
        return bl_schedule_progress(schedule, job) ==
               (double)bl_job_runtime(&setup->jobs[job], setup->grace);
    return (fate == BL_FINISHED || fate == BL_TIMED_OUT) &&
           !(schedule->setbacks && schedule->setbacks[job].was_killed);
}

bool bl_schedule_until_cleared(bl_schedule *copy, const bl_schedule *schedule,
                               const bl_setup *setup, bl_error *error)
{
    *copy = *schedule;
    copy->outcomes = bl_duplicate(schedule->outcomes, schedule->count, sizeof(bl_outcome), error);
    for (size_t i = 0; copy->outcomes && i < schedule->count; i++)
        if (ended_by_itself(schedule, setup, i))
            copy->outcomes[i].end += bl_clearing_time(setup, bl_schedule_elapsed(schedule, i));
    return copy->outcomes != NULL;
}
