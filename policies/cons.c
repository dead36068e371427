/* Conservative backfilling (Mu'alem and Feitelson 2001): every job holds a reservation, and a new
 * job takes the earliest slot that delays none of them. When a job ends early, each reservation in
 * turn is moved as far forward as it will go, which is called compressing.
 *
 * That visits the whole queue at every end, and long queues are mostly job arrays. So the queue is
 * kept as batches: equal jobs that are next to each other and have the same slot. Take six equal
 * jobs of 2 processors and 10 minutes, on a machine of 6 that is full until 60:
 *
 *     booked                            [A B C] at 60    [D E F] at 70
 *     4 processors come free at 55      [A B] at 55    [C] at 60    [D E] at 65    [F] at 70
 *
 * Two of the first batch fit at 55, so it splits; and where neighbours come to have the same slot,
 * they are joined again. Each job gets just what it would have got if moved by itself.
 *
 * A job that a limit holds has no reservation. It stays in its place, in a batch whose slot starts
 * at BL_NEVER, which is called parked. Under limits, starting one job can hold the next, so jobs
 * are then booked and started in one sweep, and not all booked first. */
#include "base/assert.h"
#include "base/memory.h"
#include "batchlab/site.h"

typedef struct batch {
    bl_slot slot;
    const bl_request *first; /* the others follow it in the list of waiting jobs */
    size_t count;
    int32_t cores; /* like the next two, a copy that saves a look at the request */
    uint32_t kind, limit_class;
} batch;

typedef BL_VEC(batch) batches;

typedef struct cons {
    batches booked, rebuilt;    /* in arrival order; each step of a pass makes one from the other */
    const bl_request *unbooked; /* the first job that is in no batch yet */
    bl_time next_start;
    bool has_gained; /* something has been given back since the last compression */
    bool on_pool;    /* elsewhere each reservation has nodes of its own */
    bool has_limits;
    uint64_t disturbances;
} cons;

static const bl_slot PARKED = {BL_NEVER, BL_NEVER, 0};

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    cons start = {.next_start = BL_NEVER,
                  .on_pool = bl_view_nodes(view) == 0,
                  .has_limits = bl_view_has_limits(view)};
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
    ((cons *)state)->has_gained = true;
    return true;
}

/* Cancellations come before an instant's arrivals, so the job is in a batch. */
static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)error;
    cons *self = state;
    BL_ASSERT(!self->unbooked && self->booked.count > 0);
    batch *own = self->booked.items, *last = own + self->booked.count - 1;
    while (own < last && own[1].first->order <= job->order)
        own++;
    bl_plan_release(bl_view_plan(view), job, &own->slot);
    self->has_gained = true;
    if (own->first == job)
        own->first = bl_view_next(job);
    if (--own->count > 0)
        return true;
    for (self->booked.count--; own < last; own++)
        own[0] = own[1];
    return true;
}

static bool is_held(bl_view *view, const batch *jobs)
{
    return jobs->limit_class && bl_view_holder(view, jobs->first);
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
    if (list->count == 1 || (!self->on_pool && last->slot.start != BL_NEVER))
        return;
    batch *previous = &list->items[list->count - 2];
    if (previous->slot.start == last->slot.start && previous->slot.end == last->slot.end &&
        previous->cores == last->cores && previous->kind == last->kind &&
        previous->limit_class == last->limit_class) {
        previous->count += last->count;
        list->count--;
    }
}

static inline bool keep(cons *self, batches *list, const batch *kept, bl_error *error)
{
    if (!draft(list, kept, error))
        return false;
    settle(self, list);
    return true;
}

static batch parked_alone(const bl_request *job)
{
    return (batch){PARKED, job, 1, job->shape.cores, job->shape.kind, job->limit_class};
}

static batch booked_alone(bl_view *view, const bl_request *job)
{
    batch single = parked_alone(job);
    bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &single.slot);
    bl_view_promise(view, job, single.slot.start);
    return single;
}

static void adopt_rebuilt(cons *self)
{
    batches old = self->booked;
    self->booked = self->rebuilt;
    self->rebuilt = old;
    self->rebuilt.count = 0;
}

static void park(bl_view *view, batch *jobs)
{
    for (size_t i = 0; i < jobs->count && jobs->slot.start != BL_NEVER; i++)
        bl_plan_release(bl_view_plan(view), jobs->first, &jobs->slot);
    jobs->slot = PARKED;
}

static void release_all(cons *self, bl_view *view)
{
    for (size_t b = 0; b < self->booked.count; b++)
        park(view, &self->booked.items[b]);
    self->booked.count = 0;
    self->unbooked = bl_view_waiting(view);
    self->next_start = BL_NEVER;
}

/* Takes the reservations of held jobs away. A parked job that is no longer held gets its place in
 * the order back, so all behind it are parked too, to be booked again after it. Otherwise a wide
 * job would go to the back of the plan each time that a small one of its owner's was backfilled. */
static void apply_limits(cons *self, bl_view *view)
{
    bool is_behind_freed = false;
    for (size_t b = 0; b < self->booked.count; b++) {
        batch *each = &self->booked.items[b];
        if (each->slot.start == BL_NEVER) {
            is_behind_freed = is_behind_freed || !is_held(view, each);
        } else if (is_behind_freed || is_held(view, each)) {
            park(view, each);
            self->has_gained = true;
        }
    }
}

static inline bool improve_batch(cons *self, bl_plan *plan, batch *rest, bl_error *error)
{
    for (;;) {
        batch *moved = draft(&self->rebuilt, rest, error);
        if (!moved)
            return false;
        size_t count = rest->slot.start == BL_NEVER
                           ? rest->count
                           : bl_plan_improve_many(plan, rest->first, &moved->slot, rest->count);
        BL_ASSERT(count > 0 && count <= rest->count);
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

/* For a batch that is due or parked. Those of its jobs that a limit holds stay as they are: if one
 * of these starts caused that, the engine makes another pass, which parks them. */
static bool serve_batch(cons *self, bl_view *view, batch rest, bl_error *error)
{
    for (; rest.count > 0 && !is_held(view, &rest); rest.count--) {
        const bl_request *job = rest.first;
        rest.first = bl_view_next(job);
        bl_plan_release(bl_view_plan(view), job, &rest.slot);
        /* Even a job that is due may not fit: under pairing, it can be less welcome on its node
         * once another job has left. */
        if (bl_view_try_start(view, job))
            continue;
        batch single = booked_alone(view, job);
        if (!keep(self, &self->rebuilt, &single, error))
            return false;
    }
    return rest.count == 0 || keep(self, &self->rebuilt, &rest, error);
}

static bool sweep(cons *self, bl_view *view, bl_error *error)
{
    bl_time now = bl_view_now(view);
    self->next_start = BL_NEVER;
    for (size_t b = 0; b < self->booked.count; b++) {
        const batch *each = &self->booked.items[b];
        if (each->slot.start == now || each->slot.start == BL_NEVER) {
            if (!serve_batch(self, view, *each, error))
                return false;
        } else {
            BL_ASSERT(each->slot.start > now);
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
    if (self->has_limits)
        apply_limits(self, view);
    if (self->disturbances != bl_view_disturbances(view))
        release_all(self, view);
    else if (self->has_gained && !compress(self, bl_view_plan(view), error))
        return false;
    self->disturbances = bl_view_disturbances(view);
    self->has_gained = false;
    for (; self->unbooked; self->unbooked = bl_view_next(self->unbooked)) {
        batch single =
            self->has_limits ? parked_alone(self->unbooked) : booked_alone(view, self->unbooked);
        if (!keep(self, &self->booked, &single, error))
            return false;
    }
    if ((self->has_limits || self->next_start == bl_view_now(view)) && !sweep(self, view, error))
        return false;
    bl_view_wake(view, self->next_start);
    return true;
}

const bl_policy bl_policy_cons = {
    .component = {.name = "cons",
                  .summary =
                      "Conservative backfilling: jobs may jump ahead if they delay no other"},
    .guarantee = BL_GUARANTEES_ALL,
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .schedule = schedule,
};
