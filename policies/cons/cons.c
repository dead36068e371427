/* Conservative backfilling (Mu'alem and Feitelson 2001): every job holds a reservation, and a new
 * job takes the earliest slot that delays none of them. When a job ends early, each reservation in
 * turn is moved as far forward as it will go, which is called compressing.
 *
 * The jobs at the end of the queue need not be booked if they would start in their order and after
 * all the others. Their reservations would then be in nobody's way, and compressing them would come
 * to booking them anew (see folding.h). So an array is booked only as its turn comes, until a job
 * arrives that might pass it.
 *
 * Under limits, starting one job can hold the next, so jobs are then booked and started in one
 * sweep, and not all booked first. A job that finds no slot under a power cap is parked, and is
 * tried again in each sweep. */
#include "batchlab/site.h"
#include "policies/cons/batches.h"
#include "sim/shortcuts.h"
#include "sim/site_view.h"

enum {
    SHORTEST_TAIL = 8 /* fewer jobs are booked sooner than it is shown that they need not be */
};

typedef struct cons {
    bl_batches batches;
    const bl_request *unbooked; /* the first job that is in no batch yet */
    bool has_gained;            /* something has been given back since the last compression */
    bool has_limits, has_outages;
    uint64_t disturbances;

    bool defers; /* the checker and `explain` want every job's promise as it arrives */

    /* The last job to arrive, and from which `order` on all have had its shape, and its time too.
     */
    struct {
        int32_t cores;
        uint32_t kind;
        bl_time planned;
        uint64_t order, same_shape_from, equal_from;
    } newest;
} cons;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    bool on_pool = bl_view_nodes(view) == 0, has_limits = bl_view_has_limits(view);
    cons start = {.batches = {view, on_pool, .next_start = BL_NEVER},
                  .has_limits = has_limits,
                  .has_outages = bl_view_surroundings(view).machine->outages.count > 0,
                  .defers = on_pool && !has_limits && !bl_view_is_checked(view)};
    return bl_duplicate(&start, 1, sizeof start, error);
}

static void destroy(void *state)
{
    bl_batches_free(&((cons *)state)->batches);
    free(state);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view, (void)error;
    cons *self = state;
    self->unbooked = self->unbooked ? self->unbooked : job;
    if (job->shape.cores != self->newest.cores || job->shape.kind != self->newest.kind)
        self->newest.same_shape_from = self->newest.equal_from = job->order;
    else if (job->planned != self->newest.planned)
        self->newest.equal_from = job->order;
    self->newest.cores = job->shape.cores;
    self->newest.kind = job->shape.kind;
    self->newest.planned = job->planned;
    self->newest.order = job->order;
    return true;
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)view, (void)job, (void)completed, (void)error;
    ((cons *)state)->has_gained = true;
    return true;
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view, (void)error;
    cons *self = state;
    if (!self->unbooked || job->order < self->unbooked->order)
        bl_batches_cancel(&self->batches, job);
    else if (job == self->unbooked)
        self->unbooked = bl_view_next(job);
    self->has_gained = true;
    return true;
}

/* Whether the unbooked jobs would start in their order, and none before `latest`. Equal jobs always
 * keep their order. So do jobs of one width, once what is free only rises. */
static bool would_follow(const cons *self, bl_view *view, bl_time latest)
{
    bl_request first = *self->unbooked;
    if (first.order < self->newest.equal_from) {
        if (self->has_outages || !bl_view_needs_only_cores(view, &first))
            return false;
        first.planned = 1;
    }
    return bl_plan_earliest(bl_view_plan(view), &first, latest - 1) == BL_NEVER;
}

/* One reservation must be for later, as it is what tells the engine when to make the next pass. */
static bool book_arrivals(cons *self, bl_view *view, bl_error *error)
{
    const bl_batch_list *booked = &self->batches.booked;
    bl_time latest = 0;
    for (size_t seen = 0; self->unbooked; self->unbooked = bl_view_next(self->unbooked)) {
        uint64_t order = self->unbooked->order;
        if (self->defers && order >= self->newest.same_shape_from &&
            order + SHORTEST_TAIL <= self->newest.order) {
            for (; seen < booked->count; seen++)
                latest = BL_MAX(latest, bl_batch_last_start(&booked->items[seen]));
            if (latest > bl_view_now(view) && would_follow(self, view, latest))
                break;
        }
        if (!bl_batches_append(&self->batches, self->unbooked, self->has_limits, error))
            return false;
    }
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    cons *self = state;
    bl_batches *batches = &self->batches;
    if (self->has_limits)
        self->has_gained |= bl_batches_apply_limits(batches);
    if (self->disturbances != bl_view_harmful_disturbances(view)) {
        bl_batches_release_all(batches);
        self->unbooked = bl_view_waiting(view);
    } else if (self->has_gained && !bl_batches_compress(batches, error)) {
        return false;
    }
    self->disturbances = bl_view_harmful_disturbances(view);
    self->has_gained = false;
    if (!book_arrivals(self, view, error))
        return false;
    if ((self->has_limits || batches->has_parked || batches->next_start == bl_view_now(view)) &&
        !bl_batches_sweep(batches, error))
        return false;
    bl_view_wake(view, batches->next_start);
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
