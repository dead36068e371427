#include "sim/engine/failures.h"

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "sim/engine/stopping.h"

static bool expect_failure(bl_view *engine, bl_time after, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    int32_t nodes = setup->machine->nodes;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, setup->seed, "failure", engine->failures.drawn++);
    bl_time time =
        after + 1 + (bl_time)gsl_ran_exponential(rng, (double)setup->failures.mtbf / nodes);
    uint64_t node = gsl_rng_uniform_int(rng, (unsigned long)nodes);
    return bl_events_add(&engine->events, (bl_event){time, BL_EVENT_FAILURE, node, NULL}, error);
}

static bool expect_outages(bl_view *engine, bl_error *error)
{
    const bl_machine *machine = engine->setup.machine;
    bl_plan *base = engine->plan->base;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        bl_event onset = {outage->start, BL_EVENT_OUTAGE, i, NULL},
                 reopening = {.time = outage->end, .type = BL_EVENT_REOPENING};
        if (outage->onset == BL_ANNOUNCED || outage->start <= 0)
            base->type->close(base, outage);
        else if (!bl_events_add(&engine->events, onset, error))
            return false;
        if (outage->end > 0 && !bl_events_add(&engine->events, reopening, error))
            return false;
    }
    return true;
}

bool bl_failures_init(bl_view *engine, bl_error *error)
{
    if (!expect_outages(engine, error))
        return false;
    if (engine->setup.failures.mtbf == 0)
        return true;
    engine->failures.down_until =
        bl_alloc((size_t)engine->setup.machine->nodes, sizeof(bl_time), error);
    return engine->failures.down_until && expect_failure(engine, bl_engine_origin(engine), error);
}

/* A pool's processors have no identity, so every job there counts as being on the outage's. */
static bool is_in_the_way(const bl_view *engine, const bl_live_job *job, const bl_outage *outage)
{
    if (bl_machine_is_pool(engine->setup.machine))
        return true;
    return bl_parcels_meet(bl_plan_parcels(engine->plan, &job->slot), outage->first, outage->count);
}

/* Interrupts the job, and puts its stint down to the latest crash. */
static bool take_down(bl_view *engine, bl_live_job *job)
{
    bl_schedule *schedule = &engine->schedule;
    size_t index = job->request.index, next = bl_schedule_stint_count(schedule);
    bool had_ended = job->is_over;
    if (!bl_engine_interrupt(engine, job, BL_FAILED, engine->now))
        return false;
    if (had_ended)
        return true;
    size_t stint = bl_schedule_stint_count(schedule) > next ? next : index;
    schedule->crashes.items[schedule->crashes.count - 1].casualty_count++;
    return bl_vec_push(&schedule->casualties, stint, &engine->error);
}

/* On a pool the jobs that started last go, until the rest fit. */
static bool evict(bl_view *engine, const bl_outage *outage)
{
    bl_crash crash = {engine->now, outage->first, outage->count,
                      .first_casualty = engine->schedule.casualties.count};
    if (!bl_vec_push(&engine->schedule.crashes, crash, &engine->error))
        return false;
    bool is_pool = bl_machine_is_pool(engine->setup.machine);
    const bl_live_list *running = &engine->live.in[BL_RUNNING];
    for (bl_live_job *job = is_pool ? running->last : running->first, *next; job; job = next) {
        next = is_pool ? job->previous : job->next;
        if (is_pool && engine->busy_cores + outage->count <= engine->setup.machine->cores)
            break;
        if (is_in_the_way(engine, job, outage) && !take_down(engine, job))
            return false;
    }
    return true;
}

bool bl_failures_spring(bl_view *engine, const bl_outage *outage)
{
    engine->schedule.disturbances++;
    if (outage->onset == BL_CRASH && !evict(engine, outage))
        return false;
    engine->plan->base->type->close(engine->plan->base, outage);
    return true;
}

bool bl_failures_strike(bl_view *engine, int32_t node)
{
    bl_time now = engine->now, repaired = now + engine->setup.failures.repair;
    if (!expect_failure(engine, now, &engine->error))
        return false;
    if (engine->failures.down_until[node] > now)
        return true;
    engine->failures.down_until[node] = repaired;
    bl_outage outage = {now, repaired, .first = node, .count = 1, .onset = BL_CRASH};
    return bl_failures_spring(engine, &outage) &&
           bl_events_add(&engine->events, (bl_event){.time = repaired, .type = BL_EVENT_REOPENING},
                         &engine->error);
}
