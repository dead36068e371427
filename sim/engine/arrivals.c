/* When jobs join the queue: at their own time, unless a dependency or an admission rule defers
 * them. */
#include "sim/engine/state.h"

static int by_predecessor(const void *left, const void *right)
{
    const bl_dependency *a = left, *b = right;
    return a->after != b->after ? BL_COMPARE(a->after, b->after) : BL_COMPARE(a->job, b->job);
}

static void find_next_in_log(bl_view *engine)
{
    bl_arrivals *self = &engine->arrivals;
    const bl_setup *setup = &engine->setup;
    while (self->dependents && self->next_job < setup->job_count &&
           self->dependents[self->next_job].is_dependent)
        self->next_job++;
    self->next_time = self->next_job < setup->job_count
                          ? BL_MAX(setup->jobs[self->next_job].eligible, setup->begin)
                          : BL_NEVER;
}

static bool index_dependencies(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    bl_arrivals *self = &engine->arrivals;

    if (!setup->dependencies || setup->dependencies->count == 0)
        return true;
    self->dependency_count = setup->dependencies->count;
    self->dependencies = bl_duplicate(setup->dependencies->items, self->dependency_count,
                                      sizeof(bl_dependency), error);
    self->dependents = bl_alloc(setup->job_count, sizeof *self->dependents, error);
    if (!self->dependencies || !self->dependents)
        return false;
    bl_sort(self->dependencies, self->dependency_count, sizeof(bl_dependency), by_predecessor);
    for (size_t i = self->dependency_count; i-- > 0;) {
        const bl_dependency *dependency = &self->dependencies[i];
        self->dependents[dependency->after].first = (uint32_t)i;
        self->dependents[dependency->job].is_dependent = true;
        self->dependents[dependency->job].unmet++;
    }
    return true;
}

bool bl_arrivals_init(bl_view *engine, bl_error *error)
{
    const bl_admission *admission = engine->setup.admission;
    if (admission && !(engine->arrivals.admission = admission->create(admission->model, error)))
        return false;
    if (!index_dependencies(engine, error))
        return false;
    find_next_in_log(engine);
    return true;
}

void bl_arrivals_free(bl_view *engine)
{
    bl_arrivals *self = &engine->arrivals;
    if (self->admission)
        engine->setup.admission->destroy(self->admission);
    free(self->dependencies);
    free(self->dependents);
    free(self->deferred.items);
}

bool bl_arrivals_defer(bl_view *engine, uint32_t index, bl_time time)
{
    return bl_heap_push(&engine->arrivals.deferred, (bl_heap_entry){time, index, NULL},
                        &engine->error);
}

bl_time bl_arrivals_next(bl_view *engine)
{
    const bl_heap *deferred = &engine->arrivals.deferred;
    bl_time logged = engine->arrivals.next_time;
    return deferred->count > 0 ? BL_MIN(logged, deferred->items[0].key) : logged;
}

uint32_t bl_arrivals_take(bl_view *engine)
{
    bl_arrivals *self = &engine->arrivals;
    bl_heap_entry logged = {self->next_time, self->next_job, NULL};
    if (self->deferred.count > 0 && bl_heap_before(&self->deferred.items[0], &logged))
        return (uint32_t)bl_heap_pop(&self->deferred).tie;
    self->next_job++;
    find_next_in_log(engine);
    return (uint32_t)logged.tie;
}

static bool meet_dependencies(bl_view *engine, uint32_t after, bool on_arrival)
{
    bl_arrivals *self = &engine->arrivals;
    for (size_t i = self->dependents[after].first;
         i < self->dependency_count && self->dependencies[i].after == after; i++) {
        const bl_dependency *met = &self->dependencies[i];
        if (met->follows_arrival != on_arrival)
            continue;
        struct bl_dependent *job = &self->dependents[met->job];
        bl_time earliest = engine->setup.feedback ? 0 : engine->setup.jobs[met->job].eligible;
        job->ready = BL_MAX(job->ready, engine->now + met->think);
        if (--job->unmet == 0 && !bl_arrivals_defer(engine, met->job, BL_MAX(job->ready, earliest)))
            return false;
    }
    return true;
}

bool bl_arrivals_follow(bl_view *engine, uint32_t arrived)
{
    return !engine->arrivals.dependents || meet_dependencies(engine, arrived, true);
}

bool bl_arrivals_release(bl_view *engine, uint32_t done)
{
    return !engine->arrivals.dependents || meet_dependencies(engine, done, false);
}
