/* The order of events: at each instant all ends, then failures and repairs, then arrivals, then one
 * scheduling pass, then new rates. */
#include "sim/engine/state.h"

enum {
    JOBS_PER_PROGRESS_REPORT = 512,
    /* A policy may hold jobs back for a while, but not by waking itself for ever. */
    IDLE_PASSES_MAX = 100000,
};

/* Far enough for any real backlog, and near enough that sums of times cannot overflow. */
static const bl_time LAST_INSTANT = BL_NEVER / 64;

static bool make_plan(bl_view *engine, bl_error *error)
{
    const bl_machine *machine = engine->setup.machine;
    engine->kinds.setup = &engine->setup;
    if (bl_machine_is_pool(machine))
        engine->plan = bl_pool_plan(machine->cores, error);
    else if ((engine->schedule.placements =
                  bl_alloc(engine->setup.job_count, sizeof(bl_placed), error)))
        engine->plan = bl_cluster_plan(machine, &engine->kinds, error);
    bool ok = engine->plan != NULL;
    for (size_t i = 0; ok && i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        engine->plan->type->close(engine->plan, outage);
        ok = outage->end <= 0 ||
             bl_heap_push(&engine->reopenings, (bl_heap_entry){outage->end, i, NULL}, error);
    }
    return ok;
}

static bool prepare(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    bl_schedule *schedule = &engine->schedule;
    schedule->jobs = setup->jobs;
    schedule->demands = setup->demands;
    schedule->count = setup->job_count;
    schedule->outcomes = bl_alloc(setup->job_count, sizeof *schedule->outcomes, error);
    if (!schedule->outcomes || !make_plan(engine, error) || !bl_arrivals_init(engine, error) ||
        !bl_rates_init(engine, error) || !bl_failures_init(engine, error))
        return false;
    if (setup->checked) {
        schedule->promises = bl_alloc(setup->job_count, sizeof *schedule->promises, error);
        if (!schedule->promises)
            return false;
        for (size_t i = 0; i < setup->job_count; i++)
            schedule->promises[i] = BL_NEVER;
    }
    const bl_predictor *predictor =
        setup->predictor ? (const bl_predictor *)setup->predictor->component : NULL;
    if (predictor && predictor->predict) {
        engine->predictor = predictor;
        engine->predictor_memory =
            bl_alloc(bl_names_count(&setup->names->users), predictor->memory_size, error);
        if (!engine->predictor_memory)
            return false;
    }
    void *config = setup->policy->config;
    engine->policy_state =
        engine->policy->create ? engine->policy->create(config, engine, error) : config;
    return engine->policy_state != NULL;
}

bl_view *bl_engine_create(const bl_setup *setup, bl_error *error)
{
    bl_view *engine = bl_alloc(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->setup = *setup;
    engine->policy = (const bl_policy *)setup->policy->component;
    engine->schedule.guarantee = engine->policy->guarantee;
    engine->wake = BL_NEVER;
    if (prepare(engine, error))
        return engine;
    bl_engine_destroy(engine);
    return NULL;
}

void bl_engine_destroy(bl_view *engine)
{
    if (!engine)
        return;
    if (engine->policy_state && engine->policy->create && engine->policy->destroy)
        engine->policy->destroy(engine->policy_state);
    if (engine->plan)
        engine->plan->type->destroy(engine->plan);
    bl_engine_free_jobs(engine);
    bl_arrivals_free(engine);
    bl_rates_free(engine);
    free(engine->failures.down_until);
    bl_kinds_free(&engine->kinds);
    free(engine->reopenings.items);
    bl_schedule_free(&engine->schedule);
    free(engine->predictor_memory);
    free(engine->ends.items);
    free(engine);
}

/* Drops entries that a moved end or an interruption has made obsolete. */
static bl_time next_end(bl_view *engine)
{
    for (; engine->ends.count > 0; bl_heap_pop(&engine->ends)) {
        const bl_heap_entry *entry = &engine->ends.items[0];
        const bl_live_job *job = entry->item;
        if (job->stage == BL_RUNNING && job->request.order == entry->tie &&
            job->expected == entry->key)
            return entry->key;
    }
    return BL_NEVER;
}

static bl_time next_reopening(const bl_view *engine)
{
    return engine->reopenings.count > 0 ? engine->reopenings.items[0].key : BL_NEVER;
}

/* Applies the instant's events. One at which jobs only outlive their plans needs no pass. */
static bool apply_ends(bl_view *engine, bool *any_ended)
{
    bool ok = true;
    while (ok && next_end(engine) == engine->now) {
        bl_live_job *job = bl_heap_pop(&engine->ends).item;
        job->expected = BL_NEVER;
        *any_ended |= job->end == engine->now;
        if (job->end == engine->now)
            ok = bl_engine_finish(engine, job);
        else
            ok = job->slot.end == engine->now ? bl_engine_extend(engine, job)
                                              : bl_engine_expect(engine, job);
    }
    return ok;
}

static bool apply_events(bl_view *engine)
{
    engine->capacity_changed =
        engine->failures.next == engine->now || next_reopening(engine) == engine->now;
    bool needs_pass = engine->wake == engine->now || engine->capacity_changed;
    if (!apply_ends(engine, &needs_pass) ||
        (engine->failures.next == engine->now && !bl_failures_strike(engine)))
        return false;
    while (next_reopening(engine) == engine->now)
        bl_heap_pop(&engine->reopenings);
    for (; bl_arrivals_next(engine) == engine->now; needs_pass = true)
        if (!bl_engine_submit(engine, bl_arrivals_take(engine)))
            return false;
    engine->in_pass = needs_pass;
    if (needs_pass)
        engine->wake = BL_NEVER;
    return true;
}

static void close_pass(bl_view *engine)
{
    const bl_observer *observer = engine->setup.observer;
    bool was_open = engine->in_pass;
    engine->in_pass = false;
    if (was_open && observer && observer->pass)
        observer->pass(observer->context, engine);
    bl_schedule *schedule = &engine->schedule;
    schedule->longest_queue = BL_MAX(schedule->longest_queue, engine->waiting.count);
    schedule->peak_jobs = BL_MAX(schedule->peak_jobs, engine->running.count);
    schedule->peak_cores = BL_MAX(schedule->peak_cores, engine->busy_cores);
    for (const bl_live_job *job = engine->waiting.last;
         job && job->request.order >= engine->orders_at_last_pass; job = job->previous)
        schedule->outcomes[job->request.index].obstacle =
            bl_find_obstacle(engine->plan, &job->request);
    engine->orders_at_last_pass = engine->next_order;
    if (engine->setup.progress && engine->done >= engine->reported + JOBS_PER_PROGRESS_REPORT) {
        engine->reported = engine->done;
        engine->setup.progress(engine->setup.progress_context,
                               (double)engine->done / (double)engine->setup.job_count);
    }
}

static bool find_next_instant(bl_view *engine, bl_time *next)
{
    bl_time end = next_end(engine), arrival = bl_arrivals_next(engine),
            of_jobs = BL_MIN(end, arrival);
    bl_time other = BL_MIN(next_reopening(engine), engine->wake);
    engine->idle_passes = of_jobs == BL_NEVER ? engine->idle_passes + 1 : 0;
    *next = BL_MIN(of_jobs, other);
    if (*next == BL_NEVER || engine->idle_passes > IDLE_PASSES_MAX) {
        bl_engine_blame_policy(engine, bl_view_waiting(engine),
                               engine->schedule.node_failures
                                   ? "can never start; nodes may fail too often for it"
                                   : "is left waiting for ever on an idle machine");
        return false;
    }
    *next = BL_MIN(*next, engine->failures.next);
    return *next <= LAST_INSTANT ||
           bl_fail(&engine->error, "the schedule runs past a million years; check the log's times");
}

static bool open_next_pass(bl_view *engine)
{
    while (!engine->in_pass && !engine->failed) {
        if (engine->plan->out_of_memory)
            return bl_fail_memory(&engine->error);
        if (engine->done == engine->setup.job_count)
            return true;
        bl_time next;
        if ((engine->rates && !bl_rates_update(engine)) || !find_next_instant(engine, &next))
            return false;
        engine->now = next;
        bl_plan_advance(engine->plan, engine->now);
        if (!apply_events(engine))
            return false;
    }
    return !engine->failed;
}

bool bl_engine_advance(bl_view *engine, bool *more, bl_error *error)
{
    close_pass(engine);
    engine->failed = !open_next_pass(engine);
    *more = engine->in_pass && !engine->failed;
    if (engine->failed)
        *error = engine->error;
    return !engine->failed;
}

void bl_engine_take_schedule(bl_view *engine, bl_schedule *schedule)
{
    *schedule = engine->schedule;
    engine->schedule = (bl_schedule){0};
}

bool bl_simulate(const bl_setup *setup, bl_schedule *schedule, bl_error *error)
{
    *schedule = (bl_schedule){0};
    bl_view *engine = bl_engine_create(setup, error);
    bool ok = engine != NULL, more = true;
    while (ok && more) {
        ok = bl_engine_advance(engine, &more, error);
        if (ok && more && !engine->policy->schedule(engine->policy_state, engine, error))
            ok = bl_fail_in(error, "policy %s", setup->policy->text);
    }
    if (ok)
        bl_engine_take_schedule(engine, schedule);
    bl_engine_destroy(engine);
    return ok;
}
