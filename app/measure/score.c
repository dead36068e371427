#include "app/measure/score.h"

#include <math.h>

#include "app/measure/feedback.h"

/* Jobs shorter than this would otherwise dominate the mean slowdown. */
static const double SLOWDOWN_BOUND_SECONDS = 10;

/* The solo time that the job's curve is for. */
static double needed_work(const bl_experiment *experiment, const bl_job *job)
{
    const bl_job *logged = bl_experiment_logged(experiment, job);
    double needed = (double)bl_job_runtime(logged, 0);
    return job->flags & BL_JOB_SQUEEZED
               ? needed / (double)bl_job_runtime(logged, experiment->grace) * (double)job->runtime
               : needed;
}

double bl_speed_kept(const bl_experiment *experiment, const bl_job *job)
{
    if (!(job->flags & BL_JOB_SQUEEZED))
        return 1;
    return (double)bl_job_runtime(bl_experiment_logged(experiment, job), experiment->grace) /
           (double)job->runtime;
}

static double price(const bl_experiment *experiment, const bl_schedule *schedule, size_t index,
                    bl_time time)
{
    return bl_billing_price(&experiment->billing, &experiment->jobs[index],
                            (int32_t)bl_schedule_stint(schedule, index).shares.count, time);
}

double bl_solo_price(const bl_experiment *experiment, const bl_schedule *schedule, size_t index)
{
    return price(experiment, schedule, index, llround(bl_schedule_work(schedule, index)));
}

static double charge(const bl_experiment *experiment, const bl_schedule *schedule, size_t index)
{
    const bl_options *options = &experiment->options;
    bl_time time = options->slowed_charging == BL_CHARGE_SOLO
                       ? llround(bl_schedule_work(schedule, index))
                       : schedule->outcomes[index].end - schedule->outcomes[index].start;
    if (schedule->setbacks)
        time += schedule->setbacks[index].lost;
    double full = price(experiment, schedule, index, time);
    if (options->slowed_charging != BL_CHARGE_DISCOUNTED)
        return full;
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    return bl_job_is_exclusive(&setup, &experiment->jobs[index])
               ? full
               : full * (1 - options->sharing_discount);
}

bl_score bl_score_job(const bl_experiment *experiment, const bl_schedule *schedule, size_t index)
{
    const bl_job *job = &experiment->jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_score score = {0};
    if (!bl_outcome_ran(outcome)) {
        bl_utility_value(&experiment->utility, job, BL_NEVER, &score.offered);
        return score;
    }

    bl_time elapsed = outcome->end - outcome->start;
    bl_time submit = bl_submitted(experiment, schedule, index);
    score.wait = bl_seconds(outcome->start - outcome->arrival);
    score.elapsed = bl_seconds(elapsed);
    score.turnaround = bl_seconds(outcome->end - submit);
    score.bounded_slowdown =
        BL_MAX(1, (score.wait + score.elapsed) / BL_MAX(score.elapsed, SLOWDOWN_BOUND_SECONDS));

    double needed = needed_work(experiment, job), work = bl_schedule_work(schedule, index);
    score.slowdown = schedule->work && work > 0 ? (double)elapsed / work : 1;
    bool doomed = outcome->fate == BL_FAILED || job->flags & BL_JOB_OUT_OF_MEMORY;
    score.killed = work < needed || doomed;
    score.killed_by_slowdown =
        score.killed && !doomed && (double)bl_job_runtime(job, experiment->grace) >= needed;
    bl_time turnaround = BL_NEVER;
    if (!score.killed)
        turnaround = outcome->start - submit +
                     (work == needed ? elapsed : llround(needed * ((double)elapsed / work)));
    score.delivered = bl_utility_value(&experiment->utility, job, turnaround, &score.offered);
    score.late = !score.killed && score.delivered == 0 && score.offered > 0;
    score.charge = charge(experiment, schedule, index);
    return score;
}
