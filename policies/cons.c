/* Conservative backfilling (Mu'alem and Feitelson 2001): every job holds a reservation.
 *
 * Long queues are mostly job arrays, so equal jobs that arrived in a row and have the same slot are
 * kept, and moved, as one batch. */
#include "base/memory.h"
#include "sim/site_view.h"

typedef struct batch {
    bl_slot slot;
    const bl_request *first; /* the others follow it in the queue */
    size_t count;
    int32_t cores;
} batch;

typedef BL_VEC(batch) batches;

typedef struct cons {
    batches booked, rebuilt;    /* in arrival order; each step of a pass makes one from the other */
    const bl_request *unbooked; /* the first job without a reservation */
    bl_time next_start;
    bool job_ended;
    bool on_pool; /* elsewhere each reservation has nodes of its own */
    uint64_t disturbances;
} cons;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    cons start = {.next_start = BL_NEVER, .on_pool = bl_machine_is_pool(bl_view_machine(view))};
    return bl_duplicate(&start, 1, sizeof start, error);
}

static void destroy(void *state)
{
    free(((cons *)state)->booked.items);
    free(((cons *)state)->rebuilt.items);
    free(state);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view, (void)error;
    cons *self = state;
    self->unbooked = self->unbooked ? self->unbooked : job;
    return true;
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)view, (void)job, (void)completed, (void)error;
    ((cons *)state)->job_ended = true;
    return true;
}

/* Adds a copy of the batch to the list, where it can be changed before it is settled. */
static inline batch *draft(batches *list, const batch *model, bl_error *error)
{
    return bl_vec_push(list, *model, error) ? &list->items[list->count - 1] : NULL;
}

/* Notes when the list's last batch starts, and joins it to the one before if they are alike. */
static inline void settle(cons *self, batches *list)
{
    const batch *last = &list->items[list->count - 1];
    self->next_start = BL_MIN(self->next_start, last->slot.start);
    if (!self->on_pool || list->count == 1)
        return;
    batch *previous = &list->items[list->count - 2];
    if (previous->slot.start == last->slot.start && previous->slot.end == last->slot.end &&
        previous->cores == last->cores) {
        previous->count += last->count;
        list->count--;
    }
}

static bool book_job(cons *self, batches *list, bl_view *view, const bl_request *job,
                     bl_error *error)
{
    batch *single =
        draft(list, &(batch){.first = job, .count = 1, .cores = job->shape.cores}, error);
    if (!single)
        return false;
    bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &single->slot);
    bl_view_promise(view, job, single->slot.start);
    settle(self, list);
    return true;
}

static void adopt_rebuilt(cons *self)
{
    batches old = self->booked;
    self->booked = self->rebuilt;
    self->rebuilt = old;
    self->rebuilt.count = 0;
}

static void release_all(cons *self, bl_view *view)
{
    for (size_t b = 0; b < self->booked.count; b++)
        for (size_t i = 0; i < self->booked.items[b].count; i++)
            bl_plan_release(bl_view_plan(view), self->booked.items[b].first,
                            &self->booked.items[b].slot);
    self->booked.count = 0;
    self->unbooked = bl_view_waiting(view);
    self->next_start = BL_NEVER;
}

static inline bool improve_batch(cons *self, bl_plan *plan, batch *rest, bl_error *error)
{
    for (;;) {
        batch *moved = draft(&self->rebuilt, rest, error);
        if (!moved)
            return false;
        size_t count = bl_plan_improve_many(plan, rest->first, &moved->slot, rest->count);
        moved->count = count;
        settle(self, &self->rebuilt);
        if (count == rest->count)
            return true;
        for (rest->count -= count; count > 0; count--)
            rest->first = bl_view_next(rest->first);
    }
}

static bool compress(cons *self, bl_plan *plan, bl_error *error)
{
    for (size_t b = 0; b < self->booked.count; b++)
        if (!improve_batch(self, plan, &self->booked.items[b], error))
            return false;
    adopt_rebuilt(self);
    return true;
}

static bool start_batch(cons *self, bl_view *view, batch due, bl_error *error)
{
    for (const bl_request *job = due.first, *next; due.count-- > 0; job = next) {
        next = bl_view_next(job);
        bl_plan_release(bl_view_plan(view), job, &due.slot);
        /* Under pairing, a job can be less welcome once another has left. */
        if (!bl_view_try_start(view, job) && !book_job(self, &self->rebuilt, view, job, error))
            return false;
    }
    return true;
}

static bool start_due_jobs(cons *self, bl_view *view, bl_error *error)
{
    bl_time now = bl_view_now(view);
    self->next_start = BL_NEVER;
    for (size_t b = 0; b < self->booked.count; b++) {
        const batch *each = &self->booked.items[b];
        if (each->slot.start == now) {
            if (!start_batch(self, view, *each, error))
                return false;
        } else {
            self->next_start = BL_MIN(self->next_start, each->slot.start);
            if (!bl_vec_push(&self->rebuilt, *each, error))
                return false;
        }
    }
    adopt_rebuilt(self);
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    cons *self = state;
    if (self->disturbances != bl_view_disturbances(view))
        release_all(self, view);
    else if (self->job_ended && !compress(self, bl_view_plan(view), error))
        return false;
    self->disturbances = bl_view_disturbances(view);
    self->job_ended = false;
    for (; self->unbooked; self->unbooked = bl_view_next(self->unbooked))
        if (!book_job(self, &self->booked, view, self->unbooked, error))
            return false;
    if (self->next_start == bl_view_now(view) && !start_due_jobs(self, view, error))
        return false;
    bl_view_wake(view, self->next_start);
    return true;
}

const bl_policy bl_policy_cons = {
    .component = {.name = "cons",
                  .summary =
                      "Conservative backfilling: jobs may jump ahead if they delay no other"},
    .guarantee = BL_GUARANTEES_ALL,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .schedule = schedule,
};
