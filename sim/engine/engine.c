/* Setting a run up and taking it down. */
#include "sim/engine.h"

#include "sim/engine/beliefs.h"
#include "sim/engine/capping.h"
#include "sim/engine/choosing.h"
#include "sim/engine/endings.h"
#include "sim/engine/failures.h"
#include "sim/engine/guard.h"
#include "sim/engine/loop.h"
#include "sim/engine/prediction.h"
#include "sim/engine/rates.h"

static bool make_plan(bl_view *engine, bl_error *error)
{
    const bl_machine *machine = engine->setup.machine;
    engine->kinds.setup = &engine->setup;
    bl_plan *base = bl_machine_is_pool(machine) ? bl_pool_plan(machine->cores, error)
                                                : bl_cluster_plan(&engine->kinds, error);
    engine->policy_plan = base;
    if (!base || !bl_capping_init(engine, base, error))
        return false;
    engine->policy_plan = engine->plan =
        bl_machine_wide_plan(base, &engine->kinds, engine->power, error);
    return engine->plan && (!engine->setup.guarded || bl_guard_install(engine, error));
}

static bool make_schedule(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    bl_schedule *schedule = &engine->schedule;
    size_t count = setup->job_count;
    *schedule = (bl_schedule){.jobs = setup->jobs,
                              .demands = setup->demands,
                              .embargoes = setup->embargoes,
                              .count = count};
    if (!(schedule->outcomes = bl_alloc(count, sizeof(bl_outcome), error)) ||
        (!bl_machine_is_pool(setup->machine) &&
         !(schedule->placements = bl_alloc(count, sizeof(bl_placed), error))) ||
        (setup->checked && !(schedule->promises = bl_alloc(count, sizeof(bl_time), error))))
        return false;
    for (size_t i = 0; schedule->promises && i < count; i++)
        schedule->promises[i] = BL_NEVER;
    return true;
}

static bool start_sleep(bl_view *engine, bl_error *error)
{
    bl_schedule *schedule = &engine->schedule;
    if (!engine->setup.machine->power_saving.is_on)
        return true;
    engine->kinds.sleep = engine->sleep = bl_sleep_create(
        engine->setup.machine, bl_engine_origin(engine), &schedule->switchings, error);
    return engine->sleep && (schedule->boots = bl_alloc(schedule->count, sizeof(bl_time), error));
}

static bool add_limits(bl_view *engine, bl_error *error)
{
    const bl_limits *given = engine->setup.limits;
    engine->limiter = (bl_limiter){.setup = &engine->setup, .limits = &engine->schedule.limits};
    for (size_t i = 0; given && i < given->count; i++)
        if (!bl_limiter_add(&engine->limiter, &given->items[i], error))
            return false;
    return true;
}

static bool describe_queues(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    size_t count = bl_names_count(&setup->names->queues);
    double largest = 0;
    for (size_t i = 0; i < setup->machine->queues.count; i++)
        largest = BL_MAX(largest, setup->machine->queues.items[i].job_factor);
    engine->queue_facts = bl_alloc(count, sizeof(bl_queue_facts), error);
    for (bl_name queue = 0; engine->queue_facts && queue < count; queue++)
        engine->queue_facts[queue] = (bl_queue_facts){
            .name = bl_names_text(&setup->names->queues, queue),
            .job_factor = setup->queues[queue].job_factor,
            .largest_job_factor = largest,
            .preemptible = setup->queues[queue].preemptible,
        };
    return engine->queue_facts != NULL;
}

static bool start_models(bl_view *engine, bl_error *error)
{
    return bl_endings_init(engine, error) && bl_beliefs_init(engine, error) &&
           bl_prediction_init(engine, error) && bl_choosing_init(engine, error);
}

/* Refuses a run in which the policy could come to hold a stale request, or to let a held job block
 * others. The rule is given with bl_policy. */
static bool check_abilities(bl_view *engine, bl_error *error)
{
    const bl_policy *policy = engine->decider;
    bool remembers = bl_policy_remembers(policy);
    bool overlooks_limits = !(policy->traits & BL_HEEDS_LIMITS) && bl_view_has_limits(engine);
    engine->hides_held = overlooks_limits;
    if (remembers && overlooks_limits)
        return bl_fail(
            error,
            "policy %s keeps track of jobs itself but does not know of limits, so a held "
            "job could block others; leave out --limit, or " BL_SEE_HOOKS,
            engine->setup.policy->text);
    return !remembers || policy->cancel || !bl_view_has_cancellations(engine) ||
           bl_fail(error,
                   "policy %s keeps track of jobs itself but cannot be told that one is cancelled; "
                   "leave out --replay-cancelled and the column `cancel`, or " BL_SEE_HOOKS,
                   engine->setup.policy->text);
}

static bool create_policy(bl_view *engine, bl_error *error)
{
    void *config = engine->setup.policy->config;
    engine->is_creating = true;
    engine->policy_state =
        engine->policy->create ? engine->policy->create(config, engine, error) : config;
    engine->is_creating = false;
    if (engine->failed)
        *error = engine->error;
    if (engine->failed || !engine->policy_state)
        return false; /* a guest that could not start has gone, and the decider with it */
    engine->schedule.guarantee = engine->decider->guarantee;
    if (engine->power)
        engine->power->keeps_nodes = engine->decider->guarantee == BL_GUARANTEES_ALL;
    return check_abilities(engine, error);
}

bl_view *bl_engine_create(const bl_setup *setup, bl_error *error)
{
    bl_view *engine = bl_alloc(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->setup = *setup;
    engine->decider = engine->policy = (const bl_policy *)setup->policy->component;
    engine->wake = engine->queued_wake = BL_NEVER;
    if (make_schedule(engine, error) && make_plan(engine, error) && add_limits(engine, error) &&
        describe_queues(engine, error) && start_sleep(engine, error) &&
        start_models(engine, error) &&
        bl_arrivals_init(&engine->arrivals, &engine->setup, &engine->events, error) &&
        bl_rates_init(engine, error) && bl_failures_init(engine, error) &&
        create_policy(engine, error))
        return engine;
    bl_engine_destroy(engine);
    return NULL;
}

bool bl_engine_host(bl_view *engine, const bl_policy *guest, bl_error *error)
{
    BL_ASSERT(engine->is_creating);
    engine->decider = guest;
    return bl_guard_install(engine, error);
}

void bl_engine_destroy(bl_view *engine)
{
    if (!engine)
        return;
    if (engine->policy_state && engine->policy->create && engine->policy->destroy)
        engine->policy->destroy(engine->policy_state);
    bl_choosing_free(engine);
    bl_prediction_free(engine);
    bl_endings_free(engine);
    bl_plan_destroy(engine->policy_plan);
    bl_live_free(&engine->live);
    bl_arrivals_free(&engine->arrivals);
    bl_limiter_free(&engine->limiter);
    bl_rates_free(engine);
    bl_beliefs_free(engine);
    bl_sleep_destroy(engine->sleep);
    bl_capping_free(engine);
    bl_kinds_free(&engine->kinds);
    bl_schedule_free(&engine->schedule);
    free(engine->failures.down_until);
    free(engine->events.heap.items);
    free(engine->queue_facts);
    free(engine->column_verdicts);
    free(engine);
}

bool bl_engine_advance(bl_view *engine, bool *more, bl_error *error)
{
    if (!bl_loop_next_pass(engine))
        engine->failed = true;
    *more = engine->in_pass && !engine->failed;
    if (engine->failed)
        *error = engine->error;
    return !engine->failed;
}

void bl_engine_take_schedule(bl_view *engine, bl_schedule *schedule)
{
    *schedule = engine->schedule;
    schedule->has_underrated = engine->power && engine->power->has_refused;
    engine->schedule = (bl_schedule){0};
}

/* A job that failed or was preempted may yet run again, so it does not count. */
static bool may_stop(const bl_view *engine)
{
    size_t after = engine->setup.stops_after;
    bl_fate fate = after ? engine->schedule.outcomes[after - 1].fate : BL_UNDECIDED;
    return fate == BL_FINISHED || fate == BL_TIMED_OUT || fate == BL_REJECTED;
}

bool bl_engine_play(bl_view *engine, bl_error *error)
{
    bool ok = true, more = engine->in_pass;
    do {
        /* If the policy fails after misusing the view, the misuse is the better explanation. */
        if (more && !engine->policy->schedule(engine->policy_state, engine, error) &&
            !engine->failed)
            return bl_fail_in(error, "policy %s", engine->setup.policy->text);
        if (may_stop(engine))
            break;
        ok = bl_engine_advance(engine, &more, error);
    } while (ok && more);
    return ok;
}

bool bl_simulate(const bl_setup *setup, bl_schedule *schedule, bl_error *error)
{
    *schedule = (bl_schedule){0};
    bl_view *engine = bl_engine_create(setup, error);
    bool ok = engine && bl_engine_play(engine, error);
    if (ok)
        bl_engine_take_schedule(engine, schedule);
    bl_engine_destroy(engine);
    return ok;
}
