#include "policies/planner/planner.h"

#include "policies/backfill/backfill.h"
#include "policies/planner/bids.h"
#include "sim/shortcuts.h"

typedef struct booking {
    const bl_request *job;
    bl_slot slot;
} booking;

struct bl_planner {
    bl_planner_settings settings;
    bl_view *view;
    bl_appraiser *worth;
    /* Every job, in arrival order. Bids and overdue jobs are set aside, which leaves the
     * worthless. */
    bl_wait_queue *waiting;
    BL_VEC(const bl_request *) overdue; /* from `first_overdue` on, as they became so */
    size_t first_overdue;
    bl_bids bids;
    uint64_t searches;

    /* Of the pass under way. */
    BL_VEC(booking) bookings;
    size_t failures;   /* to start a job */
    bool is_exhausted; /* no other job can start */
    size_t unserved;   /* the first overdue job that it did not get to */
    bl_trials trials;
};

static double no_score(bl_view *view, const bl_request *job)
{
    (void)view, (void)job;
    return 0;
}

bl_planner *bl_planner_create(const bl_planner_settings *settings, bl_view *view,
                              bl_appraiser *worth, bl_error *error)
{
    bl_planner *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (bl_planner){
        .settings = *settings,
        .view = view,
        .worth = worth,
        .waiting = bl_ranked_queue(view, &(bl_ranking){no_score, .max_wait = BL_NEVER}, error),
        .bids = {.window = (size_t)settings->window,
                 .backlog = {.view = view, .worth = worth, .max_wait = settings->max_wait}},
    };
    if (self->waiting)
        return self;
    free(self);
    return NULL;
}

void bl_planner_destroy(bl_planner *self)
{
    self->waiting->type->destroy(self->waiting);
    free(self->overdue.items);
    bl_bids_free(&self->bids);
    free(self->bookings.items);
    free(self);
}

bool bl_planner_add(bl_planner *self, const bl_request *job, const bl_forecast *forecast,
                    bl_error *error)
{
    if (!self->waiting->type->add(self->waiting, job, error))
        return false;
    bl_ranked_queue_set_aside(self->waiting, job, true);
    bl_bid bid = {.job = job,
                  .forecast = forecast ? *forecast : (bl_forecast){.presumed = 0},
                  .rank = UINT32_MAX};
    return bl_vec_push(&self->bids.front, bid, error);
}

/* Drops the NULLs among the overdue jobs before `end`. The rest, who may be many, do not move. */
static void close_gaps(bl_planner *self, size_t end)
{
    size_t first = end;
    for (size_t i = end; i-- > self->first_overdue;)
        if (self->overdue.items[i])
            self->overdue.items[--first] = self->overdue.items[i];
    self->first_overdue = first;
}

void bl_planner_remove(bl_planner *self, const bl_request *job)
{
    self->waiting->type->remove(self->waiting, job);
    bl_bids_remove(&self->bids, job);
    for (size_t i = self->first_overdue; i < self->overdue.count; i++)
        if (self->overdue.items[i] == job) {
            self->overdue.items[i] = NULL;
            close_gaps(self, i + 1);
            return;
        }
}

/* Whether the oldest jobs, run one after another from now, would take some of them past `wait`.
 * Jobs of one width are taken to run as many abreast as fit. */
static bool foresees_burst(const bl_view *view, bl_time wait)
{
    bl_time start = bl_view_now(view);
    const bl_request *job = bl_view_waiting(view);
    for (size_t i = 0; job && i < BL_BURST_JOBS; i++, job = bl_view_next(job)) {
        if (start - job->arrival >= wait)
            return true;
        start += job->planned / BL_MAX(bl_view_cores(view) / job->shape.cores, 1);
    }
    return false;
}

/* Serving jobs early keeps a burst of wide ones from all falling due together. */
static bool is_overdue(const bl_planner *self, const bl_request *job)
{
    const bl_planner_settings *settings = &self->settings;
    bl_time left = settings->max_wait - (bl_view_now(self->view) - job->arrival);
    if (left <= 0 || left > (bl_time)(settings->lead * (double)settings->max_wait))
        return left <= 0;
    bool is_alone = self->first_overdue == self->overdue.count;
    if (!settings->shares_drains)
        return is_alone;
    return !is_alone || foresees_burst(self->view, settings->max_wait);
}

/* Jobs become overdue by way of being worthless, and the head of those is always the oldest. */
static bool collect_overdue(bl_planner *self, bl_error *error)
{
    if (self->first_overdue == self->overdue.count)
        self->first_overdue = self->overdue.count = 0;
    const bl_request *oldest;
    while (self->settings.max_wait != BL_NEVER &&
           (oldest = self->waiting->type->head(self->waiting, self->view)) &&
           is_overdue(self, oldest)) {
        if (!bl_vec_push(&self->overdue, oldest, error))
            return false;
        bl_ranked_queue_set_aside(self->waiting, oldest, true);
    }
    return true;
}

/* For a job that cannot start now. */
static void reserve(bl_planner *self, const bl_request *job)
{
    if (bl_is_held(self->view, job))
        return;
    booking *booked = &self->bookings.items[self->bookings.count++];
    booked->job = job;
    bl_time from = bl_search_from(self->view, job, bl_view_now(self->view) + 1);
    bl_plan_reserve_from(bl_view_plan(self->view), job, from, &booked->slot);
}

static void release_last(bl_planner *self)
{
    const booking *booked = &self->bookings.items[--self->bookings.count];
    bl_plan_release(bl_view_plan(self->view), booked->job, &booked->slot);
}

/* Takes back the last reservation, which is the bid's, if it is too late to earn much. */
static void forgo_if_late(bl_planner *self, const bl_bid *bid)
{
    bl_time start = self->bookings.items[self->bookings.count - 1].slot.start;
    double left = start == BL_NEVER ? 0 : self->worth(self->view, bid, start);
    if (bl_density(bid->job, left) < self->settings.least_left * bid->density)
        release_last(self);
}

/* A reservation only serves to keep other jobs from starting, so the pass is over once none could.
 * `explain` wants the promise that the oldest worthless job gets at the end, though. */
static bool can_end_pass(const bl_planner *self)
{
    return !bl_view_is_explained(self->view) && !bl_ranked_queue_may_start(self->waiting);
}

/* Returns whether the job still waits. The 1st, 2nd, 4th... failure may end the pass. */
static bool start_or_reserve(bl_planner *self, const bl_request *job)
{
    if (bl_view_try_start(self->view, job)) {
        self->waiting->type->remove(self->waiting, job);
        return false;
    }
    size_t earlier = self->failures++;
    self->is_exhausted = (earlier & self->failures) == 0 && can_end_pass(self);
    if (!self->is_exhausted)
        reserve(self, job);
    return true;
}

static void serve_overdue(bl_planner *self)
{
    size_t at = self->first_overdue;
    for (; at < self->overdue.count; at++) {
        if (!start_or_reserve(self, self->overdue.items[at]))
            self->overdue.items[at] = NULL;
        else if (self->is_exhausted)
            break;
    }
    close_gaps(self, at);
    self->unserved = at;
}

static bool admits_any(const bl_room *room, const bl_ordering_problem *problem)
{
    for (size_t i = 0; i < problem->count; i++)
        if (bl_room_admits(room, problem->bids[i].job))
            return true;
    return false;
}

/* The order only matters if there seems to be room for some job now. The next pass begins from the
 * order that is found, so a search needs all the overdue in the plan even if no job can start. */
static bool needs_search(bl_planner *self, const bl_ordering_problem *problem)
{
    bl_room room = {bl_plan_free_cores(problem->plan), .horizon = BL_NEVER};
    if (problem->count < 2 || !admits_any(&room, problem))
        return false;
    while (self->unserved < self->overdue.count)
        reserve(self, self->overdue.items[self->unserved++]);
    room = bl_plan_room(problem->plan);
    return admits_any(&room, problem);
}

/* Puts the bids of the window in the order in which they are to take their slots. */
static void order_window(bl_planner *self)
{
    bl_view *view = self->view;
    bl_bid *bids = self->bids.front.items;
    bl_ordering_problem problem = {
        .view = view,
        .plan = bl_view_plan(view),
        .worth = self->worth,
        .bids = bids,
        .count = BL_MIN(self->bids.free, self->bids.window),
        .wariness = self->settings.wariness,
    };
    bl_ordering best;
    if (needs_search(self, &problem)) {
        bl_ordering_prepare(&problem, &self->trials);
        bl_random random;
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

static bool serves_bids(const bl_planner *self)
{
    return !self->is_exhausted && bl_plan_free_cores(bl_view_plan(self->view)) > 0;
}

static bool serve_bids(bl_planner *self, bl_error *error)
{
    bl_bids *bids = &self->bids;
    size_t kept = 0;
    for (size_t i = 0; i < bids->front.count || (bids->backlog.count > 0 && serves_bids(self));
         i++) {
        if (i == bids->front.count && !bl_bids_draw(bids, error))
            return false;
        bl_bid *bid = &bids->front.items[i];
        bid->rank = i < bids->free ? (uint32_t)i : UINT32_MAX;
        size_t booked = self->bookings.count;
        if (serves_bids(self) && !start_or_reserve(self, bid->job))
            continue;
        if (self->settings.least_left > 0 && self->bookings.count > booked)
            forgo_if_late(self, bid);
        bids->front.items[kept++] = *bid;
    }
    bids->front.count = kept;
    return true;
}

static bool serve_worthless(bl_planner *self, bl_error *error)
{
    bl_shadow shadow = {0};
    bool ok = self->is_exhausted ||
              bl_backfill_pass(self->waiting, BL_BACKFILL_IN_ORDER, 1, &shadow, self->view, error);
    bl_shadow_release(&shadow, self->view);
    return ok;
}

bool bl_planner_pass(bl_planner *self, bl_error *error)
{
    bl_plan *plan = bl_view_plan(self->view);
    if (self->waiting->type->narrowest(self->waiting) > bl_plan_free_cores(plan))
        return true;
    bl_bids_appraise(&self->bids, self->waiting);
    size_t bids = self->bids.front.count + self->bids.backlog.count;
    if (!collect_overdue(self, error) ||
        !bl_vec_reserve(&self->bookings, self->overdue.count + bids, error))
        return false;
    self->failures = 0;
    self->is_exhausted = false;
    serve_overdue(self);
    bool ok = bl_bids_line_up(&self->bids, error);
    if (ok)
        order_window(self);
    ok = ok && serve_bids(self, error) && serve_worthless(self, error);
    while (self->bookings.count > 0)
        release_last(self);
    return ok;
}
