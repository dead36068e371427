/* Conservative backfilling (Mu'alem and Feitelson 2001): every job holds a reservation.
 *
 * Long queues are mostly job arrays, so equal jobs that arrived in a row and have the same slot are
 * kept, and moved, as one batch. */
#include "sim/base/memory.h"
#include "sim/site_view.h"

typedef struct batch {
    const bl_request *first; /* the others follow it in the queue */
    size_t count;
    int32_t cores;
    bl_slot slot;
} batch;

typedef BL_VEC(batch) batches;

typedef struct cons {
    batches booked, rebuilt;    /* in arrival order; each step of a pass makes one from the other */
    const bl_request *unbooked; /* the first job without a reservation */
    bl_time next_start;
    bool job_ended;
    uint64_t disturbances;
} cons;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config, (void)view;
    return bl_duplicate(&(cons){.next_start = BL_NEVER}, 1, sizeof(cons), error);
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

static inline bool book(cons *self, batches *list, batch added, bl_error *error)
{
    self->next_start = BL_MIN(self->next_start, added.slot.start);
    batch *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (!last || last->slot.start != added.slot.start || last->slot.end != added.slot.end ||
        last->slot.placement != added.slot.placement || last->cores != added.cores)
        return bl_vec_push(list, added, error);
    last->count += added.count;
    return true;
}

static bool book_job(cons *self, batches *list, bl_view *view, const bl_request *job,
                     bl_error *error)
{
    batch single = {.first = job, .count = 1, .cores = job->shape.cores};
    bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &single.slot);
    bl_view_promise(view, job, single.slot.start);
    return book(self, list, single, error);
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

static bool compress(cons *self, bl_plan *plan, bl_error *error)
{
    for (size_t b = 0; b < self->booked.count; b++)
        for (batch rest = self->booked.items[b]; rest.count > 0;) {
            batch moved = rest;
            moved.count = bl_plan_improve_many(plan, rest.first, &moved.slot, rest.count);
            if (!book(self, &self->rebuilt, moved, error))
                return false;
            rest.count -= moved.count;
            for (size_t i = 0; rest.count > 0 && i < moved.count; i++)
                rest.first = bl_view_next(rest.first);
        }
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
        batch each = self->booked.items[b];
        if (!(each.slot.start == now ? start_batch(self, view, each, error)
                                     : book(self, &self->rebuilt, each, error)))
            return false;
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
