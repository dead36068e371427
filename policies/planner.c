#include "policies/planner.h"

#include "base/memory.h"
#include "batchlab/site.h"
#include "policies/backfill.h"
#include "sim/shortcuts.h"

typedef struct booking {
    const bl_request *job;
    bl_slot slot;
} booking;

struct bl_planner {
    bl_planner_settings settings;
    bl_appraiser *worth;
    BL_VEC(const bl_request *) overdue; /* in arrival order */
    BL_VEC(bl_bid) bids;
    size_t free_bids; /* in the pass under way, the first so many; limits hold the others */
    bl_wait_queue *worthless;
    BL_VEC(booking) bookings; /* of the pass under way */
    uint64_t searches;
};

bl_planner *bl_planner_create(const bl_planner_settings *settings, bl_appraiser *worth,
                              bl_error *error)
{
    bl_planner *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->settings = *settings;
    self->worth = worth;
    self->worthless = bl_indexed_queue(false, error);
    if (self->worthless)
        return self;
    free(self);
    return NULL;
}

void bl_planner_destroy(bl_planner *self)
{
    self->worthless->type->destroy(self->worthless);
    free(self->overdue.items);
    free(self->bids.items);
    free(self->bookings.items);
    free(self);
}

bool bl_planner_add(bl_planner *self, const bl_request *job, const bl_forecast *forecast,
                    bl_error *error)
{
    bl_bid bid = {
        .job = job, .forecast = forecast ? *forecast : (bl_forecast){{0}}, .rank = UINT32_MAX};
    return bl_vec_push(&self->bids, bid, error);
}

void bl_planner_remove(bl_planner *self, const bl_request *job)
{
    if (self->worthless->type->remove(self->worthless, job))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < self->bids.count; i++)
        if (self->bids.items[i].job != job)
            self->bids.items[kept++] = self->bids.items[i];
    self->bids.count = kept;
    kept = 0;
    for (size_t i = 0; i < self->overdue.count; i++)
        if (self->overdue.items[i] != job)
            self->overdue.items[kept++] = self->overdue.items[i];
    self->overdue.count = kept;
}

static bool any_job_could_start(const bl_planner *self, int32_t free_cores)
{
    for (size_t i = 0; i < self->bids.count; i++)
        if (self->bids.items[i].job->shape.cores <= free_cores)
            return true;
    for (size_t i = 0; i < self->overdue.count; i++)
        if (self->overdue.items[i]->shape.cores <= free_cores)
            return true;
    return self->worthless->type->narrowest(self->worthless) <= free_cores;
}

/* Serving one job at a time early keeps a burst of wide jobs from all falling due together. */
static bool is_overdue(const bl_planner *self, bl_time waited)
{
    bl_time max_wait = self->settings.max_wait;
    if (max_wait != BL_NEVER && self->overdue.count == 0)
        max_wait -= (bl_time)(self->settings.lead * (double)max_wait);
    return waited >= max_wait;
}

/* Moves jobs on as they lose their worth or become overdue. Overdue ones pass through the queue of
 * the worthless, whose head is always the oldest. */
static bool reclassify(bl_planner *self, bl_view *view, bl_error *error)
{
    bl_wait_queue *worthless = self->worthless;
    bl_time now = bl_view_now(view), overdue_if_before = now - self->settings.max_wait;
    size_t kept = 0;
    for (size_t i = 0; i < self->bids.count; i++) {
        bl_bid bid = self->bids.items[i];
        double worth = bid.job->arrival <= overdue_if_before ? 0 : self->worth(view, &bid, now);
        bid.density = worth / ((double)bid.job->shape.cores * (double)bid.job->planned);
        if (worth > 0)
            self->bids.items[kept++] = bid;
        else if (!worthless->type->add(worthless, bid.job, error))
            return false;
    }
    self->bids.count = kept;
    const bl_request *oldest;
    while ((oldest = worthless->type->head(worthless, view)) &&
           is_overdue(self, now - oldest->arrival)) {
        if (!bl_vec_push(&self->overdue, oldest, error))
            return false;
        worthless->type->remove_head(worthless);
    }
    return bl_vec_reserve(&self->bookings, self->overdue.count + self->bids.count, error);
}

/* Whether a search for the job's slot should leave out the times at which it has failed to fit. A
 * pool scans from the present faster than it finds where else to begin. */
static bool skips_ahead(const bl_view *view, const bl_request *job)
{
    return bl_view_nodes(view) > 0 && bl_view_is_monotone(view, job);
}

/* Returns whether the job still waits. */
static bool start_or_reserve(bl_planner *self, bl_view *view, const bl_request *job)
{
    if (bl_view_try_start(view, job))
        return false;
    if (bl_is_held(view, job))
        return true;
    booking *booked = &self->bookings.items[self->bookings.count++];
    booked->job = job;
    bl_time from = skips_ahead(view, job) ? bl_view_now(view) + 1 : 0;
    bl_plan_reserve_from(bl_view_plan(view), job, from, &booked->slot);
    return true;
}

static void serve_overdue(bl_planner *self, bl_view *view)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->overdue.count; i++)
        if (start_or_reserve(self, view, self->overdue.items[i]))
            self->overdue.items[kept++] = self->overdue.items[i];
    self->overdue.count = kept;
}

static int denser_first(const void *left, const void *right)
{
    const bl_bid *a = left, *b = right;
    return a->density != b->density ? BL_COMPARE(b->density, a->density)
                                    : BL_COMPARE(a->job->order, b->job->order);
}

/* The order only matters now if some job could start now. */
static bool order_matters(const bl_ordering_problem *problem)
{
    bl_room room = bl_plan_room(problem->plan);
    for (size_t i = 0; i < problem->count; i++) {
        const bl_request *job = problem->bids[i].job;
        if (bl_room_admits(&room, job))
            return problem->count > 1;
    }
    return false;
}

/* Moves the bids that no limit holds to the front, keeping their order. */
static void set_held_aside(bl_planner *self, bl_view *view)
{
    bl_bid *bids = self->bids.items;
    self->free_bids = 0;
    for (size_t i = 0; i < self->bids.count; i++) {
        if (bl_is_held(view, bids[i].job) || self->free_bids++ == i)
            continue;
        bl_bid held = bids[self->free_bids - 1];
        bids[self->free_bids - 1] = bids[i];
        bids[i] = held;
    }
}

/* Puts the free bids in the order in which they are to take their slots. */
static void order_bids(bl_planner *self, bl_view *view)
{
    bl_bid *bids = self->bids.items;
    bl_ordering_problem problem = {
        .view = view,
        .plan = bl_view_plan(view),
        .worth = self->worth,
        .bids = bids,
        .count = BL_MIN(self->free_bids, (size_t)self->settings.window),
    };
    if (problem.count < self->free_bids)
        bl_sort(bids, self->free_bids, sizeof *bids, denser_first);
    bl_ordering best;
    if (order_matters(&problem)) {
        for (size_t i = 0; i < problem.count; i++) {
            bids[i].earliest = bl_plan_earliest(problem.plan, bids[i].job, BL_NEVER);
            bids[i].not_before = skips_ahead(view, bids[i].job) ? bids[i].earliest : 0;
            bids[i].most = self->worth(view, &bids[i], bids[i].earliest);
        }
        bl_random random;
        bl_plan_save(problem.plan);
        bl_genetic_search(&problem, &self->settings.search,
                          bl_random_open(&random, bl_view_seed(view), "ga", self->searches++),
                          &best);
    } else {
        bl_ordering_by_rule(&problem, BL_AS_LAST_TIME, &best);
    }
    bl_bid ordered[BL_ORDERING_MAX];
    for (size_t i = 0; i < problem.count; i++)
        ordered[i] = bids[best.bids[i]];
    for (size_t i = 0; i < problem.count; i++)
        bids[i] = ordered[i];
}

static void serve_bids(bl_planner *self, bl_view *view)
{
    set_held_aside(self, view);
    order_bids(self, view);
    size_t kept = 0;
    for (size_t i = 0; i < self->bids.count; i++) {
        bl_bid bid = self->bids.items[i];
        bid.rank = i < self->free_bids ? (uint32_t)i : UINT32_MAX;
        if (bl_plan_free_cores(bl_view_plan(view)) == 0 || start_or_reserve(self, view, bid.job))
            self->bids.items[kept++] = bid;
    }
    self->bids.count = kept;
}

bool bl_planner_pass(bl_planner *self, bl_view *view, bl_error *error)
{
    bl_plan *plan = bl_view_plan(view);
    if (!any_job_could_start(self, bl_plan_free_cores(plan)))
        return true;
    if (!reclassify(self, view, error))
        return false;
    serve_overdue(self, view);
    serve_bids(self, view);
    bl_shadow shadow = {0};
    bool ok = bl_backfill_pass(self->worthless, BL_BACKFILL_IN_ORDER, &shadow, view, error);
    bl_shadow_release(&shadow, view);
    while (self->bookings.count > 0) {
        const booking *booked = &self->bookings.items[--self->bookings.count];
        bl_plan_release(plan, booked->job, &booked->slot);
    }
    return ok;
}
