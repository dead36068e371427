/* Time moves from one instant with events to the next. At each, the loop applies all its events in
 * the order of events.h, and then stops so that the policy can make one pass. After the pass, jobs
 * whose neighbours changed get new rates.
 *
 * Here is EASY on 4 processors. A (3 processors) asks for 20 s and needs 10; B (4) comes at 1 s.
 *
 *     0 s   the log's cursor gives A     pass: A starts, and its end is queued for 10 s
 *     1 s   the cursor gives B           pass: B does not fit, and is planned for 20 s
 *     10 s  the queue gives A's end      pass: B starts
 *
 * Had A been planned for 5 s, by a predictor, its event would have come at 5 s. That only moves its
 * planned end and queues another event. That causes no pass, as nothing has come free. The only
 * other events that cause none are the beginning of an embargo, the end of a job's boot, and a fall
 * in the power cap that was announced.
 *
 * Because all ends come before the pass, a policy never sees half an instant: two jobs that end
 * together make room for a wide job, where one after the other they might let a narrow one in. */
#include "sim/engine/loop.h"

#include "sim/engine/capping.h"
#include "sim/engine/failures.h"
#include "sim/engine/guard.h"
#include "sim/engine/misuse.h"
#include "sim/engine/rates.h"
#include "sim/engine/starting.h"
#include "sim/engine/stopping.h"
#include "sim/engine/submission.h"

enum {
    PROGRESS_REPORTS = 512, /* in a run, at most */
    /* A policy may hold jobs back for a while, but not by waking itself for ever. */
    IDLE_PASSES_MAX = 100000,
};

/* Far enough for any real backlog, and near enough that sums of times cannot overflow. */
static const bl_time LAST_INSTANT = BL_NEVER / 64;

/* Whether things have changed since the event was queued, so that it no longer applies. Live jobs
 * are reused, which a different `order` shows. */
static inline bool is_overtaken(const bl_view *engine, const bl_event *event)
{
    const bl_live_job *job = event->job;
    switch (event->type) {
    case BL_EVENT_END:
    case BL_EVENT_BOOT:
        return job->stage != BL_RUNNING || job->request.order != event->rank ||
               job->expected != event->time || job->awaits_nodes != (event->type == BL_EVENT_BOOT);
    case BL_EVENT_CANCELLATION:
        /* A job that is running may yet be queued again, but then it gets a new event. */
        return job->request.order != event->rank || !bl_engine_can_cancel(engine, job);
    case BL_EVENT_LAST_CHANCE:
        return job->request.order != event->rank ||
               (job->stage != BL_WAITING && job->stage != BL_PAUSED) ||
               bl_capping_last_start(engine, job) >= event->time;
    case BL_EVENT_WAKE:
        return engine->queued_wake != event->time;
    default:
        return false;
    }
}

static bool reach_end(bl_view *engine, bl_live_job *job, bool *needs_pass)
{
    job->expected = BL_NEVER;
    if (job->end == engine->now) {
        *needs_pass = true;
        return bl_engine_finish(engine, job);
    }
    return job->slot.end == engine->now ? bl_engine_extend(engine, job)
                                        : bl_live_expect_end(job, &engine->events, &engine->error);
}

static bool come_up(bl_view *engine, uint32_t job, bool *needs_pass)
{
    bool ok = bl_engine_submit(engine, job);
    *needs_pass |= engine->schedule.outcomes[job].obstacle != BL_EMBARGOED;
    return ok;
}

static bool apply(bl_view *engine, const bl_event *event, bool *needs_pass)
{
    *needs_pass |= event->type != BL_EVENT_END && event->type != BL_EVENT_BOOT &&
                   event->type != BL_EVENT_ARRIVAL && event->type != BL_EVENT_CAP;
    engine->capacity_changed |= event->type == BL_EVENT_FAILURE || event->type == BL_EVENT_OUTAGE ||
                                event->type == BL_EVENT_REOPENING;
    switch (event->type) {
    case BL_EVENT_END:
        return reach_end(engine, event->job, needs_pass);
    case BL_EVENT_BOOT:
        return bl_engine_await_nodes(engine, event->job);
    case BL_EVENT_CANCELLATION:
        return bl_engine_cancel(engine, event->job);
    case BL_EVENT_FAILURE:
        return bl_failures_strike(engine, (int32_t)event->rank);
    case BL_EVENT_OUTAGE:
        return bl_failures_spring(engine, &engine->setup.machine->outages.items[event->rank]);
    case BL_EVENT_REOPENING:
        if (event->job)
            bl_engine_clear(engine, event->job);
        return true;
    case BL_EVENT_CAP:
        return bl_capping_apply(engine, event, needs_pass);
    case BL_EVENT_LAST_CHANCE:
        return bl_engine_give_up(engine, event->job);
    case BL_EVENT_ARRIVAL:
        return come_up(engine, (uint32_t)event->rank, needs_pass);
    default:
        return true; /* all that it asks for is a pass */
    }
}

/* Merges the queue with the log's cursor. An event may add others to the same instant. */
static bool apply_instant(bl_view *engine)
{
    const bl_event *logged = &engine->arrivals.next;
    bool needs_pass = false;
    engine->capacity_changed = false;
    while (!engine->failed) {
        bool is_logged = logged->time == engine->now,
             is_queued = bl_events_next_time(&engine->events) == engine->now;
        if (!is_logged && !is_queued)
            break;
        bl_event event = is_queued ? bl_events_first(&engine->events) : *logged;
        if (!is_queued || (is_logged && bl_event_before(logged, &event))) {
            event = *logged;
            bl_arrivals_step(&engine->arrivals);
        } else {
            bl_events_drop_first(&engine->events);
            if (is_overtaken(engine, &event))
                continue;
        }
        if (!apply(engine, &event, &needs_pass))
            return false;
    }
    engine->in_pass = needs_pass;
    return true;
}

/* Whether nothing will happen to any job unless the policy makes it. */
static bool is_idle(const bl_view *engine)
{
    const size_t *pending = engine->events.pending;
    return engine->live.in[BL_RUNNING].count == 0 && engine->arrivals.next.time == BL_NEVER &&
           pending[BL_EVENT_ARRIVAL] == 0 && pending[BL_EVENT_CANCELLATION] == 0 &&
           engine->live.in[BL_CLEARING].count == 0;
}

/* Failures never stop coming, so they are no reason to go on waiting. */
static bool is_stuck(bl_view *engine)
{
    engine->idle_passes = is_idle(engine) ? engine->idle_passes + 1 : 0;
    const size_t *pending = engine->events.pending;
    bool has_hope = engine->wake != BL_NEVER || pending[BL_EVENT_REOPENING] > 0 ||
                    pending[BL_EVENT_CAP] > 0 || pending[BL_EVENT_LAST_CHANCE] > 0;
    if (engine->idle_passes == 0 || (has_hope && engine->idle_passes <= IDLE_PASSES_MAX))
        return false;
    const bl_live_job *waiting = engine->live.in[BL_WAITING].first;
    bl_engine_blame(engine, NULL, &(waiting ? waiting : engine->live.in[BL_PAUSED].first)->request,
                    engine->schedule.crashes.count
                        ? "can never start; nodes may fail too often for it"
                    : waiting ? "is left waiting for ever on an idle machine"
                              : "is left suspended for ever on an idle machine");
    return true;
}

static bool queue_wake(bl_view *engine)
{
    if (engine->wake == engine->queued_wake)
        return true;
    engine->queued_wake = engine->wake;
    return engine->wake == BL_NEVER ||
           bl_events_add(&engine->events, (bl_event){.time = engine->wake, .type = BL_EVENT_WAKE},
                         &engine->error);
}

static bl_time find_next_instant(bl_view *engine)
{
    while (bl_events_next_time(&engine->events) < engine->arrivals.next.time) {
        bl_event first = bl_events_first(&engine->events);
        if (!is_overtaken(engine, &first))
            return first.time;
        bl_events_drop_first(&engine->events);
    }
    return engine->arrivals.next.time;
}

static bool move_to_next_instant(bl_view *engine)
{
    if (!queue_wake(engine))
        return false;
    bl_time next = find_next_instant(engine);
    if (is_stuck(engine))
        return false;
    if (next > LAST_INSTANT)
        return bl_fail(&engine->error,
                       "the schedule runs past a million years; check the log's times");
    BL_ASSERT(next >= engine->now);
    engine->now = next;
    engine->changes++;
    engine->plan->type->advance(engine->plan, next);
    return !engine->sleep || bl_sleep_advance(engine->sleep, next, &engine->error);
}

static void let_observer_look(bl_view *engine)
{
    const bl_observer *observer = engine->setup.observer;
    if (!observer || !observer->pass)
        return;
    bool hid_held = engine->hides_held;
    engine->hides_held = false;
    observer->pass(observer->context, engine);
    engine->hides_held = hid_held;
}

/* Notes what the state after a pass adds to the schedule: its peaks, and what each job that has
 * just arrived and still waits is held up by. */
static void take_stock(bl_view *engine)
{
    bl_schedule *schedule = &engine->schedule;
    const bl_live_list *waiting = &engine->live.in[BL_WAITING];
    schedule->longest_queue = BL_MAX(schedule->longest_queue, waiting->count);
    schedule->peak_jobs = BL_MAX(schedule->peak_jobs, engine->live.in[BL_RUNNING].count);
    schedule->peak_cores = BL_MAX(schedule->peak_cores, engine->busy_cores);
    for (const bl_live_job *job = waiting->last;
         job && job->request.order >= engine->orders_at_last_pass; job = job->previous)
        schedule->outcomes[job->request.index].obstacle = bl_view_obstacle(engine, &job->request);
    engine->orders_at_last_pass = engine->next_order;
    if (engine->setup.progress &&
        engine->done > engine->reported + engine->setup.job_count / PROGRESS_REPORTS) {
        engine->reported = engine->done;
        bl_progress_report(engine->setup.progress,
                           (double)engine->done / (double)engine->setup.job_count);
    }
}

/* A job that became held during the pass may have blocked others in it, so the pass is repeated.
 * Only a start can cause that, which is why it ends. A policy on a timer waits for its next
 * turn. */
static void close_pass(bl_view *engine)
{
    bl_guard_end_pass(engine);
    engine->in_pass =
        engine->limiter.has_tightened && !(engine->decider->traits & BL_WORKS_IN_CYCLES);
    if (engine->in_pass || engine->failed)
        return;
    let_observer_look(engine);
    take_stock(engine);
}

bool bl_loop_next_pass(bl_view *engine)
{
    if (engine->in_pass)
        close_pass(engine);
    while (!engine->failed) {
        if (engine->plan->base->out_of_memory)
            return bl_fail_memory(&engine->error);
        if (engine->in_pass) {
            engine->wake = BL_NEVER;
            engine->limiter.has_tightened = false;
            return true;
        }
        if (engine->done == engine->setup.job_count)
            return true;
        if ((engine->rates && !bl_rates_update(engine)) || !move_to_next_instant(engine) ||
            !apply_instant(engine))
            return false;
    }
    return false;
}
