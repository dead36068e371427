#include "sim/engine/stopping.h"

#include <string.h>

#include "sim/engine/capping.h"
#include "sim/engine/endings.h"
#include "sim/engine/lifecycle.h"
#include "sim/engine/prediction.h"
#include "sim/engine/rates.h"
#include "sim/engine/starting.h"

/* Writes the attempt so far as the job's outcome, from which its latest stint can be read. */
static void record_attempt(bl_view *engine, const bl_live_job *job, bl_fate fate)
{
    bl_outcome *outcome = &engine->schedule.outcomes[job->request.index];
    outcome->start = job->began;
    outcome->end = engine->now;
    outcome->fate = fate;
    if (engine->rates)
        engine->schedule.work[job->request.index] =
            job->work > (double)job->due - 0.01 ? (double)job->due : job->work;
}

static void stop_work(bl_view *engine, bl_live_job *job)
{
    job->ran += engine->now - job->request.start;
    if (engine->rates) {
        job->work = bl_live_work(job, engine->now);
        bl_rates_leave(engine, job);
    }
}

/* The job's nodes may sleep again, as far as it goes. */
static void leave_nodes(bl_view *engine, const bl_live_job *job)
{
    if (!engine->sleep)
        return;
    bl_parcels parcels = bl_engine_parcels(engine, job);
    engine->failed = engine->failed || !bl_sleep_leave(engine->sleep, &parcels, &engine->error);
}

static void release(bl_view *engine, bl_live_job *job)
{
    bl_plan_release(engine->plan, &job->request, &job->slot);
    bl_engine_count_running(engine, job, -1);
}

/* A job that still awaits its nodes begins and stops at once. */
static void take_off_machine(bl_view *engine, bl_live_job *job)
{
    if (job->awaits_nodes) {
        job->end = engine->now;
        engine->failed = !bl_engine_await_nodes(engine, job) || engine->failed;
    }
    stop_work(engine, job);
    release(engine, job);
}

/* For a job that will not go on where it was. A stint that is empty is on no node. */
static void vacate(bl_view *engine, bl_live_job *job)
{
    if (job->stage != BL_WAITING)
        leave_nodes(engine, job);
    if (job->stage == BL_RUNNING)
        take_off_machine(engine, job);
    else
        bl_engine_count_waiting(engine, job, -1);
    if (engine->schedule.placements &&
        (job->stage != BL_RUNNING || job->request.start == engine->now))
        engine->schedule.placements[job->request.index] = (bl_placed){0};
}

/* Tells the policy of the job's end, and lets the live job go. */
static bool dismiss(bl_view *engine, bl_live_job *job, bool completed)
{
    const bl_policy *policy = engine->policy;
    bl_live_move(&engine->live, job, BL_STOP);
    bool ok = !policy->end ||
              policy->end(engine->policy_state, engine, &job->request, completed, &engine->error);
    bl_live_move(&engine->live, job, BL_DEPART);
    return ok;
}

static bool stop(bl_view *engine, bl_live_job *job, bl_fate fate)
{
    record_attempt(engine, job, fate);
    return dismiss(engine, job, fate != BL_FAILED && fate != BL_PREEMPTED && job->ran > 0);
}

static bool hand_over(bl_view *engine, bl_live_job *job)
{
    leave_nodes(engine, job);
    release(engine, job);
    return dismiss(engine, job, true);
}

/* The policy hears of the end at once, and finds the job's resources closed as if by an outage. */
static bool linger(bl_view *engine, bl_live_job *job)
{
    engine->plan->type->move_end(engine->plan, &job->request, &job->slot, job->end);
    bl_engine_count_running(engine, job, -1);
    if (!dismiss(engine, job, true))
        return false;
    bl_live_move(&engine->live, job, BL_LINGER);
    bl_event cleared = {job->end, BL_EVENT_REOPENING, job->request.order, job};
    return bl_events_add(&engine->events, cleared, &engine->error);
}

void bl_engine_clear(bl_view *engine, bl_live_job *job)
{
    leave_nodes(engine, job);
    bl_plan_release(engine->plan, &job->request, &job->slot);
    bl_live_move(&engine->live, job, BL_CLEAR);
}

/* A policy that sets a lag allows for it, but none expects a clearing time. */
static bool hand_over_later(bl_view *engine, bl_live_job *job)
{
    bl_time clearing = bl_clearing_time(&engine->setup, job->ran);
    job->is_over = true;
    job->end = engine->now + engine->end_lag + clearing;
    if (job->end == engine->now)
        return hand_over(engine, job);
    engine->schedule.disturbances += clearing > 0 && job->slot.end < job->end;
    if (!engine->hears_ends_late)
        return linger(engine, job);
    if (job->slot.end < job->end) {
        job->request.planned = job->end - job->request.start;
        engine->plan->type->move_end(engine->plan, &job->request, &job->slot, job->end);
    }
    return bl_live_expect_end(job, &engine->events, &engine->error);
}

static bool end_for_good(bl_view *engine, uint32_t index)
{
    if (engine->setup.admission || engine->setup.opting)
        bl_endings_tell(engine, index);
    engine->done++;
    return bl_arrivals_notify(&engine->arrivals, index, BL_ITS_END, engine->now, &engine->error);
}

bool bl_engine_finish(bl_view *engine, bl_live_job *job)
{
    if (job->is_over)
        return hand_over(engine, job);
    uint32_t index = job->request.index;
    const bl_job *logged = &engine->setup.jobs[index];
    stop_work(engine, job);
    bool cut_short =
        bl_schedule_head_start(&engine->schedule, index) + job->due < logged->runtime ||
        (engine->rates && job->work <= (double)job->due - 0.01);
    bl_fate fate = logged->flags & BL_JOB_NEVER_RAN ? BL_CANCELLED
                   : cut_short                      ? BL_TIMED_OUT
                                                    : BL_FINISHED;
    if (engine->predictor && fate != BL_CANCELLED && !bl_teach_predictor(engine, job))
        return false;
    record_attempt(engine, job, fate);
    bool lags = engine->end_lag > 0 || engine->setup.clearing > 0;
    return (lags ? hand_over_later(engine, job) : hand_over(engine, job)) &&
           end_for_good(engine, index);
}

static bl_setback *setback_of(bl_view *engine, uint32_t index)
{
    bl_schedule *schedule = &engine->schedule;
    if (!schedule->setbacks)
        schedule->setbacks = bl_alloc(schedule->count, sizeof(bl_setback), &engine->error);
    return schedule->setbacks ? &schedule->setbacks[index] : NULL;
}

/* Stores the stint that the job's outcome describes, since it will not be the last. */
static bool keep_stint(bl_view *engine, uint32_t index)
{
    bl_schedule *schedule = &engine->schedule;
    bl_stint stint = bl_schedule_stint(schedule, index);
    schedule->setbacks[index].previous = bl_schedule_stint_count(schedule);
    if (schedule->boots)
        schedule->boots[index] = 0;
    return bl_vec_push(&schedule->interrupted, stint, &engine->error);
}

bool bl_engine_interrupt(bl_view *engine, bl_live_job *job, bl_fate cause, bl_time requeue_at)
{
    engine->schedule.has_cut_lag |= job->is_over;
    if (job->is_over)
        return hand_over(engine, job);
    uint32_t index = job->request.index;
    bl_setback *setback = setback_of(engine, index);
    if (!setback)
        return false;
    bl_time patience_ends = bl_engine_patience_ends(engine, &job->request);
    vacate(engine, job);
    bl_time done = BL_MIN(engine->rates ? (bl_time)job->work : job->ran, job->due - 1);
    if (!stop(engine, job, cause))
        return false;
    const bl_failures *failures = &engine->setup.failures;
    setback->was_killed = requeue_at == BL_NEVER;
    if (setback->was_killed ||
        (cause == BL_FAILED && ++setback->failures > failures->retries && failures->mtbf > 0))
        return end_for_good(engine, index);
    setback->lost += bl_schedule_elapsed(&engine->schedule, index);
    bool ok = keep_stint(engine, index);
    setback->paused = setback->resumed = 0;
    setback->kept = 0;
    setback->head_start =
        bl_head_start(&engine->setup.checkpoints, setback->head_start, setback->head_start + done);
    /* If its cancel time comes first, it returns to the queue then, only to be withdrawn. */
    if (bl_engine_may_be_cancelled(engine, index, patience_ends))
        requeue_at = BL_MIN(requeue_at, patience_ends);
    return ok && bl_arrivals_defer(&engine->arrivals, index, requeue_at, &engine->error);
}

bool bl_engine_suspend(bl_view *engine, bl_live_job *job)
{
    uint32_t index = job->request.index;
    bl_setback *setback = setback_of(engine, index);
    if (!setback)
        return false;
    take_off_machine(engine, job);
    record_attempt(engine, job, BL_SUSPENDED);
    bl_live_move(&engine->live, job, BL_SUSPEND);
    job->was_paused = true;
    bl_engine_count_waiting(engine, job, 1);
    job->request.planned = job->slot.end - engine->now;
    bool ok = keep_stint(engine, index);
    setback->kept = bl_schedule_work(&engine->schedule, index);
    return ok && (!engine->power || bl_capping_watch(engine, job));
}

static bool cancel_waiting(bl_view *engine, bl_live_job *job)
{
    const bl_policy *policy = engine->policy;
    bool ok = !policy->cancel ||
              policy->cancel(engine->policy_state, engine, &job->request, &engine->error);
    job->began = engine->now;
    job->work = 0;
    job->due = 0;
    record_attempt(engine, job, BL_CANCELLED);
    bl_live_move(&engine->live, job, BL_CANCEL);
    bl_live_move(&engine->live, job, BL_DEPART);
    return ok;
}

bool bl_engine_cancel(bl_view *engine, bl_live_job *job)
{
    BL_ASSERT(bl_engine_can_cancel(engine, job));
    uint32_t index = job->request.index;
    vacate(engine, job);
    if (job->stage == BL_PAUSED)
        bl_engine_end_pause(engine, job);
    return (job->stage == BL_WAITING ? cancel_waiting(engine, job)
                                     : stop(engine, job, BL_CANCELLED)) &&
           end_for_good(engine, index);
}

/* A job that has run before ends as one that was killed, with an empty last stint. In a branch it
 * may have run only in the trunk, and so have no setback yet. */
static bool note_killed_off_machine(bl_view *engine, uint32_t index)
{
    bl_setback *setback = setback_of(engine, index);
    if (!setback)
        return false;
    setback->was_killed = true;
    if (engine->schedule.placements)
        engine->schedule.placements[index] = (bl_placed){0};
    return true;
}

bool bl_engine_reject(bl_view *engine, bl_live_job *job, bl_obstacle obstacle)
{
    uint32_t index = job->request.index;
    bl_outcome *outcome = &engine->schedule.outcomes[index];
    bl_engine_count_waiting(engine, job, -1);
    bl_live_move(&engine->live, job, BL_CANCEL);
    bl_live_move(&engine->live, job, BL_DEPART);
    if (outcome->fate == BL_UNDECIDED) {
        outcome->fate = BL_REJECTED;
        outcome->obstacle = obstacle;
    } else {
        outcome->start = outcome->end = engine->now;
        outcome->fate = BL_PREEMPTED;
        if (!note_killed_off_machine(engine, index))
            return false;
    }
    return end_for_good(engine, index);
}

bool bl_engine_refuse(bl_view *engine, bl_live_job *job, const char *reason)
{
    bl_schedule *schedule = &engine->schedule;
    uint32_t index = job->request.index;
    if (schedule->outcomes[index].fate != BL_UNDECIDED)
        return bl_engine_reject(engine, job, BL_REFUSED);
    if (!schedule->refusals)
        schedule->refusals = bl_alloc(schedule->count, sizeof(bl_name), &engine->error);
    return schedule->refusals &&
           bl_names_intern(&schedule->reasons, reason, strlen(reason), &schedule->refusals[index],
                           &engine->error) &&
           bl_engine_reject(engine, job, BL_REFUSED);
}

bool bl_engine_give_up(bl_view *engine, bl_live_job *job)
{
    const bl_policy *policy = engine->policy, *decider = engine->decider;
    uint32_t index = job->request.index;
    engine->schedule.ended_by_cap += engine->schedule.outcomes[index].fate != BL_UNDECIDED;
    if (job->stage == BL_PAUSED) {
        vacate(engine, job);
        bl_engine_end_pause(engine, job);
        return note_killed_off_machine(engine, index) && stop(engine, job, BL_PREEMPTED) &&
               end_for_good(engine, index);
    }
    if (!decider->cancel && bl_policy_remembers(decider))
        return bl_fail(&engine->error,
                       "the power cap has no more time for job %s, but policy %s keeps track of "
                       "jobs itself and cannot be told that one is withdrawn; let the cap end on "
                       "its highest value, or " BL_SEE_HOOKS,
                       bl_names_text(&engine->setup.names->ids, engine->setup.jobs[index].id),
                       engine->setup.policy->text);
    return (!policy->cancel ||
            policy->cancel(engine->policy_state, engine, &job->request, &engine->error)) &&
           bl_engine_reject(engine, job, BL_MISSES_POWER);
}
