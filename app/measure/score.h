/* What one job's place in a schedule comes to. */
#ifndef BL_APP_MEASURE_SCORE_H
#define BL_APP_MEASURE_SCORE_H

#include "app/measure/subject.h"

/* For a rejected job, all but `offered` is zero. Times are seconds. */
typedef struct bl_score {
    double wait, elapsed, turnaround, bounded_slowdown;
    double slowdown; /* by neighbours: the last stint's time over what its work takes alone */
    double offered, delivered;
    double charge;
    bool killed;             /* stopped before it had done the work that its curve is for */
    bool killed_by_slowdown; /* killed at a limit that it would have kept alone */
    bool late;               /* finished, but after its value had run out */
} bl_score;

bl_score bl_score_job(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* For a job's own row. One under way at a warm start did part of its work before the window. */
static inline bool bl_shows_as_killed(const bl_job *job, const bl_score *score)
{
    return score->killed && !(job->flags & BL_JOB_UNDER_WAY);
}

/* The job's state as the library gives it: "finished", "killed" or "rejected". */
const char *bl_job_state(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* What the work of the job's last stint would have cost with no neighbour and no discount. */
double bl_solo_price(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* The job's speed alone on the cores that it was given, against that on those it asked for. */
double bl_speed_kept(const bl_subject *subject, const bl_job *job);

#endif
