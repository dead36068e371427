#include "app/measure/period.h"

#include <math.h>

bl_period bl_whole_period(const bl_subject *subject, const bl_schedule *schedule)
{
    bl_period whole = {BL_NEVER, 0};
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.end > stint.start || bl_outcome_ran(&schedule->outcomes[stint.job])) {
            whole.from = BL_MIN(whole.from, subject->setup.jobs[stint.job].submit);
            whole.until = BL_MAX(whole.until, stint.end);
        }
    }
    whole.from = BL_MAX(whole.from, subject->setup.begin);
    return whole;
}

bl_period bl_measured_period(const bl_subject *subject, bl_period whole)
{
    const bl_job *jobs = subject->setup.jobs;
    size_t first = subject->measured.first, end = first + subject->measured.count;
    return (bl_period){first > 0 ? jobs[first].eligible : whole.from,
                       end < subject->setup.job_count ? jobs[end].eligible : whole.until};
}

bl_period bl_arrival_period(const bl_subject *subject)
{
    bl_range measured = subject->measured;
    if (measured.count == 0)
        return (bl_period){0};
    const bl_job *first = &subject->setup.jobs[measured.first];
    return (bl_period){first->eligible, first[measured.count - 1].eligible};
}

double bl_fraction_used(double used, double capacity, bl_period period)
{
    return capacity > 0 && period.until > period.from
               ? used / (capacity * (double)(period.until - period.from))
               : (double)NAN;
}
