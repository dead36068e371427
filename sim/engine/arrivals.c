#include "sim/engine/arrivals.h"

enum {
    JOBS_FETCHED_AHEAD = 4
};

static int by_predecessor(const void *left, const void *right)
{
    const bl_dependency *a = left, *b = right;
    return a->after != b->after ? BL_COMPARE(a->after, b->after) : BL_COMPARE(a->job, b->job);
}

static void seek(bl_arrivals *self, size_t job)
{
    const bl_setup *setup = self->setup;
    while (self->dependents && job < setup->job_count && self->dependents[job].is_dependent)
        job++;
    self->next.rank = job;
    self->next.time =
        job < setup->job_count ? BL_MAX(setup->jobs[job].eligible, setup->begin) : BL_NEVER;
}

static bool index_dependencies(bl_arrivals *self, bl_error *error)
{
    const bl_setup *setup = self->setup;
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

bool bl_arrivals_init(bl_arrivals *self, const bl_setup *setup, bl_events *events, bl_error *error)
{
    *self = (bl_arrivals){.setup = setup, .events = events, .next.type = BL_EVENT_ARRIVAL};
    if (!index_dependencies(self, error))
        return false;
    seek(self, setup->is_branch ? setup->job_count : 0);
    return true;
}

void bl_arrivals_free(bl_arrivals *self)
{
    free(self->dependencies);
    free(self->dependents);
}

void bl_arrivals_step(bl_arrivals *self)
{
    /* The processor does not see this walk coming, as so much happens between its steps. */
    if (self->next.rank + JOBS_FETCHED_AHEAD < self->setup->job_count) {
        const bl_job *coming = &self->setup->jobs[self->next.rank + JOBS_FETCHED_AHEAD];
        __builtin_prefetch(&coming->submit);
        __builtin_prefetch(&coming->cores);
        __builtin_prefetch(&coming->flags);
    }
    seek(self, self->next.rank + 1);
}

bool bl_arrivals_defer(bl_arrivals *self, uint32_t job, bl_time time, bl_error *error)
{
    return bl_events_add(self->events, (bl_event){time, BL_EVENT_ARRIVAL, job, NULL}, error);
}

__attribute__((noinline)) static bool notify_dependents(bl_arrivals *self, uint32_t after,
                                                        bl_milestone reached, bl_time now,
                                                        bl_error *error)
{
    bool first_starts = reached != BL_ITS_ARRIVAL && !self->dependents[after].has_started;
    self->dependents[after].has_started |= first_starts;
    for (size_t i = self->dependents[after].first;
         i < self->dependency_count && self->dependencies[i].after == after; i++) {
        const bl_dependency *met = &self->dependencies[i];
        if (met->awaits == BL_ITS_START ? !first_starts : met->awaits != reached)
            continue;
        struct bl_dependent *job = &self->dependents[met->job];
        bl_time earliest = self->setup->feedback ? 0 : self->setup->jobs[met->job].eligible;
        job->ready = BL_MAX(job->ready, now + met->think);
        BL_ASSERT(job->unmet > 0);
        if (--job->unmet == 0 &&
            !bl_arrivals_defer(self, met->job, BL_MAX(job->ready, earliest), error))
            return false;
    }
    return true;
}

bool bl_arrivals_notify(bl_arrivals *self, uint32_t after, bl_milestone reached, bl_time now,
                        bl_error *error)
{
    return !self->dependents || notify_dependents(self, after, reached, now, error);
}
