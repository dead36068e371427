#include "sim/engine/failures.h"

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "sim/engine/lifecycle.h"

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

bool bl_failures_init(bl_view *engine, bl_error *error)
{
    if (engine->setup.failures.mtbf == 0)
        return true;
    engine->failures.down_until =
        bl_alloc((size_t)engine->setup.machine->nodes, sizeof(bl_time), error);
    return engine->failures.down_until && expect_failure(engine, bl_engine_origin(engine), error);
}

static bool is_on_node(const bl_view *engine, const bl_live_job *job, int32_t node)
{
    const bl_allotments *allotments = bl_plan_allotments(engine->plan, &job->slot);
    for (size_t i = 0; i < allotments->count; i++)
        if (allotments->items[i].node == node)
            return true;
    return false;
}

bool bl_failures_strike(bl_view *engine, int32_t node)
{
    bl_time now = engine->now, repaired = now + engine->setup.failures.repair;
    if (!expect_failure(engine, now, &engine->error))
        return false;
    if (engine->failures.down_until[node] > now)
        return true;
    engine->failures.down_until[node] = repaired;
    engine->schedule.node_failures++;
    engine->schedule.disturbances++;
    for (bl_live_job *job = engine->live.in[BL_RUNNING].first, *next; job; job = next) {
        next = job->next;
        if (is_on_node(engine, job, node) && !bl_engine_interrupt(engine, job, BL_FAILED))
            return false;
    }
    bl_plan *base = engine->plan->base;
    base->type->close(base, &(bl_outage){.start = now, .end = repaired, .first = node, .count = 1});
    return bl_events_add(&engine->events, (bl_event){.time = repaired, .type = BL_EVENT_REOPENING},
                         &engine->error);
}
