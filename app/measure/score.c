#include "app/measure/score.h"

#include <math.h>

#include "app/measure/stints.h"
#include "sim/holding.h"

/* The work that the job's curve is for, as the time that it takes with no neighbour. */
static double needed_work(const bl_subject *subject, const bl_job *job)
{
    if (job->flags & (BL_JOB_UNFINISHED | BL_JOB_CONTINUES))
        return (double)bl_job_runtime(job, 0);
    const bl_job *logged = bl_subject_logged(subject, job);
    bl_time needed = bl_job_runtime(logged, 0);
    return job->flags & BL_JOB_SQUEEZED
               ? (double)needed / (double)bl_job_runtime(logged, subject->setup.grace) *
                     (double)job->runtime
               : (double)bl_course_of(&subject->setup.checkpoints, needed);
}

double bl_speed_kept(const bl_subject *subject, const bl_job *job)
{
    if (!(job->flags & BL_JOB_SQUEEZED))
        return 1;
    return (double)bl_job_runtime(bl_subject_logged(subject, job), subject->setup.grace) /
           (double)bl_work_by(&subject->setup.checkpoints, job->runtime);
}

/* The price of holding what the stint held, for `time`. */
static inline double price(const bl_subject *subject, const bl_schedule *schedule,
                           const bl_stint *stint, bl_time time)
{
    if (time == 0)
        return 0;
    bl_job room;
    const bl_job *job = bl_job_as_held(&subject->setup, stint, &room);
    return bl_billing_price_or_nan(subject->billing, job,
                                   bl_placing_of(&subject->setup, schedule, stint), time);
}

static bool have_same_rate(const bl_subject *subject, const bl_schedule *schedule,
                           const bl_stint *a, const bl_stint *b)
{
    bl_placing of_a = bl_placing_of(&subject->setup, schedule, a),
               of_b = bl_placing_of(&subject->setup, schedule, b);
    return a->amount.cores == b->amount.cores && a->amount.memory == b->amount.memory &&
           a->amount.gpus == b->amount.gpus && a->queue == b->queue &&
           a->placed.nodes == b->placed.nodes && of_a.gpu_type == of_b.gpu_type &&
           of_a.gpu_fraction == of_b.gpu_fraction;
}

/* The price of all the job's stints. Those at one rate are priced together, so that a job's charge
 * does not depend, even in its last digit, on where it was interrupted. */
static double price_stints(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    bool pays_for_work = bl_pays_for_work(subject->slowed);
    double work = bl_schedule_work(schedule, index),
           billed =
               bl_billed_time(subject->slowed, (double)bl_schedule_elapsed(schedule, index), work),
           billed_per_work = work > 0 ? billed / work : 1;
    bl_stint stint = bl_schedule_stint(schedule, index), rate = stint;
    double total = 0, time = 0;
    do {
        if (!have_same_rate(subject, schedule, &stint, &rate)) {
            total += price(subject, schedule, &rate, llround(time));
            rate = stint;
            time = 0;
        }
        time += pays_for_work && bl_stint_is_of_last_attempt(schedule, &stint)
                    ? stint.work * billed_per_work
                    : (double)bl_stint_length(&stint);
    } while (bl_step_back(schedule, &stint));
    return total + price(subject, schedule, &rate, llround(time));
}

double bl_solo_price(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    bl_stint last = bl_schedule_stint(schedule, index);
    double solo = price(subject, schedule, &last, llround(bl_schedule_progress(schedule, index)));
    return isnan(solo) ? 0 : solo;
}

double bl_work_price(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    bl_stint last = bl_schedule_stint(schedule, index);
    bl_time work =
        bl_work_by(&subject->setup.checkpoints, llround(bl_schedule_progress(schedule, index)));
    double worth = price(subject, schedule, &last, work);
    return isnan(worth) ? 0 : worth;
}

static inline double charge(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    /* Nearly every job has one stint and pays for its length, which is worth a short cut. */
    bl_stint last = bl_schedule_stint(schedule, index);
    double full = !last.previous && !bl_pays_for_work(subject->slowed)
                      ? price(subject, schedule, &last, bl_stint_length(&last))
                      : price_stints(subject, schedule, index);
    return subject->slowed.how == BL_CHARGE_ELAPSED
               ? full
               : full * bl_billed_factor(subject->slowed,
                                         bl_stint_is_exclusive(&subject->setup, schedule, &last));
}

/* When a job that was allowed to run past its limit had done the work that its curve is for. The
 * job is taken to have kept one speed throughout its last attempt. */
static bl_time time_of_delivery(const bl_schedule *schedule, size_t index, double needed)
{
    double work = bl_schedule_work(schedule, index);
    bl_time elapsed = bl_schedule_elapsed(schedule, index);
    double left = fmax(needed - (double)bl_schedule_head_start(schedule, index), 0);
    bl_time surplus = elapsed - llround(left * ((double)elapsed / work));
    bl_stint stint = bl_schedule_stint(schedule, index);
    while (surplus >= bl_stint_length(&stint) && bl_stint_resumes(schedule, &stint)) {
        surplus -= bl_stint_length(&stint);
        bl_step_back(schedule, &stint);
    }
    return stint.end - surplus;
}

static inline bool is_doomed(const bl_job *job, const bl_outcome *outcome)
{
    return outcome->fate == BL_FAILED || outcome->fate == BL_PREEMPTED ||
           job->flags & BL_JOB_OUT_OF_MEMORY;
}

/* Sets all that only a job which ran has, but for its value. */
static inline void score_run(const bl_subject *subject, const bl_schedule *schedule, size_t index,
                             double needed, bl_score *score)
{
    const bl_job *job = &subject->setup.jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_time elapsed = bl_schedule_elapsed(schedule, index);
    score->wait = bl_wait_of(schedule, index);
    score->turnaround = bl_seconds(outcome->end - bl_submitted(subject, schedule, index));
    score->bounded_slowdown = bl_bounded_slowdown_of(subject, schedule, index);

    double work = bl_schedule_work(schedule, index);
    score->slowdown = schedule->work && work > 0 ? (double)elapsed / work : 1;
    bool doomed = is_doomed(job, outcome);
    score->killed = bl_schedule_progress(schedule, index) < needed || doomed;
    score->killed_by_slowdown =
        score->killed && !doomed && (double)bl_job_runtime(job, subject->setup.grace) >= needed;
}

/* When a job that finished had done the work that its curve is for. */
static inline bl_time delivery_of(const bl_schedule *schedule, size_t index, double needed)
{
    return bl_schedule_progress(schedule, index) > needed
               ? time_of_delivery(schedule, index, needed)
               : schedule->outcomes[index].end;
}

static void score_workflow(const bl_subject *subject, const bl_schedule *schedule,
                           const bl_workflow *workflow, bl_score *score)
{
    bl_curve curve;
    bl_workflow_curve(subject->setup.workflows, workflow->curve, &curve);
    score->offered = bl_curve_value(curve.points, curve.count, 0);
    bl_time end = workflow->submit;
    for (size_t i = 0; i < workflow->task_count; i++) {
        size_t task = workflow->tasks[i];
        if (!bl_job_finished(subject, schedule, task))
            return;
        bl_time delivery =
            delivery_of(schedule, task, needed_work(subject, &subject->setup.jobs[task]));
        end = BL_MAX(end, delivery);
    }
    score->delivered = bl_curve_value(curve.points, curve.count, end - workflow->submit);
    score->late = score->delivered == 0 && score->offered > 0;
}

bl_score bl_score_job_for(const bl_subject *subject, const bl_schedule *schedule, size_t index,
                          unsigned scoring)
{
    const bl_job *job = &subject->setup.jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    double needed = needed_work(subject, job);
    bl_score score = {0};
    if (bl_outcome_ran(outcome))
        score_run(subject, schedule, index, needed, &score);
    const bl_workflow *workflow = bl_workflow_of(subject->setup.workflows, index);
    bool is_valued = scoring & BL_SCORE_VALUE && bl_bears_curve(&subject->setup, index);
    if (is_valued && workflow) {
        score_workflow(subject, schedule, workflow, &score);
    } else if (is_valued) {
        bool finished = bl_outcome_ran(outcome) && !score.killed;
        bl_time turnaround =
            finished ? delivery_of(schedule, index, needed) - bl_submitted(subject, schedule, index)
                     : BL_NEVER;
        score.delivered = bl_utility_value(subject->setup.utility, job, turnaround, &score.offered);
        score.late = finished && score.delivered == 0 && score.offered > 0;
    }
    if (scoring & BL_SCORE_CHARGE && outcome->fate != BL_REJECTED) {
        double total = charge(subject, schedule, index);
        score.unpriced = isnan(total);
        score.charge = score.unpriced ? 0 : total;
    }
    return score;
}

bool bl_job_finished(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    const bl_job *job = &subject->setup.jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_score score = {.killed = bl_schedule_progress(schedule, index) < needed_work(subject, job) ||
                                is_doomed(job, outcome)};
    return bl_outcome_ran(outcome) && !bl_shows_as_killed(job, &score);
}

const char *bl_job_state(const bl_subject *subject, const bl_schedule *schedule, size_t index)
{
    if (!bl_outcome_ran(&schedule->outcomes[index]))
        return schedule->outcomes[index].fate == BL_REJECTED ? "rejected" : "cancelled";
    return bl_job_finished(subject, schedule, index) ? "finished" : "killed";
}
