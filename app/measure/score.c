#include "app/measure/score.h"

#include <math.h>

/* Jobs shorter than this would otherwise dominate the mean slowdown. */
static const double SLOWDOWN_BOUND_SECONDS = 10;

/* The solo time that the job's curve is for. */
static double needed_work(const bl_subject *subject, const bl_job *job)
{
    const bl_job *logged = bl_subject_logged(subject, job);
    double needed = (double)bl_job_runtime(logged, 0);
    return job->flags & BL_JOB_SQUEEZED
               ? needed / (double)bl_job_runtime(logged, subject->setup.grace) *
                     (double)job->runtime
               : needed;
}

double bl_speed_kept(const bl_subject *subject, const bl_job *job)
{
    if (!(job->flags & BL_JOB_SQUEEZED))
        return 1;
    return (double)bl_job_runtime(bl_subject_logged(subject, job), subject->setup.grace) /
           (double)job->runtime;
}

static double price(const bl_subject *subject, const bl_schedule *schedule, size_t index,
                    bl_time time)
{
    return bl_billing_price(subject->billing, &subject->setup.jobs[index],
                            (int32_t)bl_schedule_stint(schedule, index).allotments.count, time);
}

double bl_solo_price(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    return price(subject, schedule, index, llround(bl_schedule_work(schedule, index)));
}

static double charge(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    bl_time time = subject->slowed_charging == BL_CHARGE_SOLO
                       ? llround(bl_schedule_work(schedule, index))
                       : schedule->outcomes[index].end - schedule->outcomes[index].start;
    if (schedule->setbacks)
        time += schedule->setbacks[index].lost;
    double full = price(subject, schedule, index, time);
    if (subject->slowed_charging != BL_CHARGE_DISCOUNTED)
        return full;
    return bl_job_is_exclusive(&subject->setup, &subject->setup.jobs[index])
               ? full
               : full * (1 - subject->sharing_discount);
}

bl_score bl_score_job(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    const bl_job *job = &subject->setup.jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_score score = {0};
    if (!bl_outcome_ran(outcome)) {
        bl_utility_value(subject->setup.utility, job, BL_NEVER, &score.offered);
        return score;
    }

    bl_time elapsed = outcome->end - outcome->start;
    bl_time submit = bl_submitted(subject, schedule, index);
    score.wait = bl_seconds(outcome->start - outcome->arrival);
    score.elapsed = bl_seconds(elapsed);
    score.turnaround = bl_seconds(outcome->end - submit);
    score.bounded_slowdown =
        BL_MAX(1, (score.wait + score.elapsed) / BL_MAX(score.elapsed, SLOWDOWN_BOUND_SECONDS));

    double needed = needed_work(subject, job), work = bl_schedule_work(schedule, index);
    score.slowdown = schedule->work && work > 0 ? (double)elapsed / work : 1;
    bool doomed = outcome->fate == BL_FAILED || job->flags & BL_JOB_OUT_OF_MEMORY;
    score.killed = work < needed || doomed;
    score.killed_by_slowdown =
        score.killed && !doomed && (double)bl_job_runtime(job, subject->setup.grace) >= needed;
    bl_time turnaround = BL_NEVER;
    if (!score.killed)
        turnaround = outcome->start - submit +
                     (work == needed ? elapsed : llround(needed * ((double)elapsed / work)));
    score.delivered = bl_utility_value(subject->setup.utility, job, turnaround, &score.offered);
    score.late = !score.killed && score.delivered == 0 && score.offered > 0;
    score.charge = charge(subject, schedule, index);
    return score;
}

const char *bl_job_state(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    if (!bl_outcome_ran(&schedule->outcomes[index]))
        return "rejected";
    bl_score score = bl_score_job(subject, schedule, index);
    return bl_shows_as_killed(&subject->setup.jobs[index], &score) ? "killed" : "finished";
}
