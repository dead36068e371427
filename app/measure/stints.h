/* Ways through a schedule's stints that several metrics need. A job's "attempt" is a run of its
 * stints that only suspensions part; it keeps its work from one to the next. */
#ifndef BL_APP_MEASURE_STINTS_H
#define BL_APP_MEASURE_STINTS_H

#include "sim/schedule.h"

static inline bl_time bl_stint_length(const bl_stint *stint)
{
    return stint->end - stint->start;
}

/* Moves to the job's stint before this one. Returns false, and stays, if there is none. */
static inline bool bl_step_back(const bl_schedule *schedule, bl_stint *stint)
{
    if (!stint->previous)
        return false;
    *stint = schedule->interrupted.items[stint->previous - schedule->count];
    return true;
}

/* Whether the stint goes on from a suspension, and so is not the first of its attempt. */
static inline bool bl_stint_resumes(const bl_schedule *schedule, const bl_stint *stint)
{
    return stint->previous &&
           schedule->interrupted.items[stint->previous - schedule->count].fate == BL_SUSPENDED;
}

/* Like bl_step_back, but it stops at the first stint of the attempt. */
static inline bool bl_step_back_in_attempt(const bl_schedule *schedule, bl_stint *stint)
{
    return bl_stint_resumes(schedule, stint) && bl_step_back(schedule, stint);
}

/* The first stint of a job's last attempt, whose start ends its wait. */
static inline bl_stint bl_first_of_attempt(const bl_schedule *schedule, size_t job)
{
    bl_stint stint = bl_schedule_stint(schedule, job);
    while (bl_stint_resumes(schedule, &stint))
        bl_step_back(schedule, &stint);
    return stint;
}

/* Whether the stint's work was not thrown away for a later attempt. */
static inline bool bl_stint_is_of_last_attempt(const bl_schedule *schedule, const bl_stint *stint)
{
    return stint->start >= schedule->outcomes[stint->job].start;
}

/* Cores times seconds, over a stint and those before it in its attempt. */
static inline double bl_attempt_core_seconds(const bl_schedule *schedule, bl_stint stint)
{
    double sum = 0;
    do
        sum += bl_seconds(bl_stint_length(&stint)) * stint.amount.cores;
    while (bl_step_back_in_attempt(schedule, &stint));
    return sum;
}

#endif
