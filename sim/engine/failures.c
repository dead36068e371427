/* Node failures. When and where they strike depends only on the seed, so every policy meets the
 * same ones. The scheduler learns at once how long the repair will take. */
#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "sim/engine/state.h"

static void draw_next(bl_view *engine, bl_time after)
{
    const bl_setup *setup = &engine->setup;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, setup->seed, "failure", engine->failures.drawn++);
    engine->failures.next =
        after + 1 +
        (bl_time)gsl_ran_exponential(rng, (double)setup->failures.mtbf / setup->machine->nodes);
    engine->failures.node = (int32_t)gsl_rng_uniform_int(rng, (unsigned long)setup->machine->nodes);
}

bool bl_failures_init(bl_view *engine, bl_error *error)
{
    engine->failures.next = BL_NEVER;
    if (engine->setup.failures.mtbf == 0)
        return true;
    draw_next(engine, bl_view_origin(engine));
    engine->failures.down_until =
        bl_alloc((size_t)engine->setup.machine->nodes, sizeof(bl_time), error);
    return engine->failures.down_until != NULL;
}

static bool is_on_node(const bl_view *engine, const bl_live_job *job, int32_t node)
{
    const bl_allotments *allotments = engine->plan->type->allotments(engine->plan, &job->slot);
    for (size_t i = 0; i < allotments->count; i++)
        if (allotments->items[i].node == node)
            return true;
    return false;
}

bool bl_failures_strike(bl_view *engine)
{
    bl_outage outage = {.start = engine->now,
                        .end = engine->now + engine->setup.failures.repair,
                        .first = engine->failures.node,
                        .count = 1};
    draw_next(engine, engine->now);
    if (engine->failures.down_until[outage.first] > engine->now)
        return true;
    engine->failures.down_until[outage.first] = outage.end;
    engine->schedule.node_failures++;
    engine->schedule.disturbances++;
    for (bl_live_job *job = engine->running.first, *next; job; job = next) {
        next = job->next;
        if (is_on_node(engine, job, outage.first) && !bl_engine_interrupt(engine, job, BL_FAILED))
            return false;
    }
    engine->plan->type->close(engine->plan, &outage);
    return bl_heap_push(&engine->reopenings, (bl_heap_entry){outage.end, 0, NULL}, &engine->error);
}
