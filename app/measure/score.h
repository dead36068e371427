/* What one job's place in a schedule comes to. */
#ifndef BL_APP_MEASURE_SCORE_H
#define BL_APP_MEASURE_SCORE_H

#include "app/measure/subject.h"

/* Times are seconds. Of a job that was rejected or cancelled, all but `offered` and `charge` is
 * zero. */
typedef struct bl_score {
    double wait, turnaround, bounded_slowdown;
    double slowdown; /* by neighbours: the last attempt's time over what its work takes alone */
    double offered, delivered;
    double charge; /* for all its stints */
    bool unpriced; /* the charging model has no price for what it held, so `charge` is 0 */
    bool killed;   /* stopped before it had done the work that its curve is for */
    bool killed_by_slowdown; /* killed at a limit that it would have kept alone */
    bool late;               /* finished, but after its value had run out */
} bl_score;

/* These two are for a job that ran, and need nothing but its outcome. */
static inline double bl_wait_of(const bl_schedule *schedule, size_t index)
{
    return bl_seconds(bl_schedule_wait(schedule, index));
}

static inline double bl_bounded_slowdown_of(const bl_subject *subject, const bl_schedule *schedule,
                                            size_t index)
{
    /* Jobs shorter than this would otherwise dominate the mean slowdown. */
    double bound_seconds = subject->slowdown_bound ? bl_seconds(subject->slowdown_bound) : 10;
    const bl_outcome *outcome = &schedule->outcomes[index];
    /* Time suspended and time on checkpoints count against a job, as its wait does. */
    bl_time run = bl_schedule_head_start(schedule, index) + bl_schedule_elapsed(schedule, index);
    double response = bl_seconds(outcome->start - outcome->arrival) +
                      bl_seconds(outcome->end - outcome->start),
           elapsed = bl_seconds(bl_work_by(&subject->setup.checkpoints, run));
    return BL_MAX(1, response / BL_MAX(elapsed, bound_seconds));
}

/* The costly members of a score, which stay zero unless they are asked for. */
typedef enum bl_scoring {
    BL_SCORE_VALUE = 1 << 0, /* `offered`, `delivered` and `late` */
    BL_SCORE_CHARGE = 1 << 1,
} bl_scoring;

/* `scoring` is a set of bl_scoring. */
bl_score bl_score_job_for(const bl_subject *subject, const bl_schedule *schedule, size_t index,
                          unsigned scoring);

static inline bl_score bl_score_job(const bl_subject *subject, const bl_schedule *schedule,
                                    size_t index)
{
    return bl_score_job_for(subject, schedule, index, BL_SCORE_VALUE | BL_SCORE_CHARGE);
}

/* Whether a curve is credited to the job: its own, or that of its workflow. */
static inline bool bl_bears_curve(const bl_setup *setup, size_t index)
{
    const bl_workflow *workflow = bl_workflow_of(setup->workflows, index);
    return workflow ? bl_workflow_bearer(workflow) == index : bl_job_has_curve(&setup->jobs[index]);
}

/* Whether the job's own row calls it killed. A job that was under way at a warm start did part of
 * its work before the window, so doing less than all of it here is no sign of that. */
static inline bool bl_shows_as_killed(const bl_job *job, const bl_score *score)
{
    return score->killed && !(job->flags & BL_JOB_UNDER_WAY);
}

/* Whether the job ran and its own row does not call it killed. */
bool bl_job_finished(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* The job's state as the library gives it: "finished", "killed", "rejected" or "cancelled". */
const char *bl_job_state(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* What the work of the job's last attempt would have cost with no neighbour and no discount. */
double bl_solo_price(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* The same without the time that its checkpoints took. */
double bl_work_price(const bl_subject *subject, const bl_schedule *schedule, size_t index);

/* The job's speed alone on the cores that it was given, against that on those it asked for. */
double bl_speed_kept(const bl_subject *subject, const bl_job *job);

#endif
