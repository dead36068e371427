/* The planner against one that appraises, sorts and reserves every job at every pass. */
#include "policies/policies.h"
#include "policies/value.h"
#include "tests/policies/twins.h"

enum {
    ROOM = TWIN_JOBS + 1
};

typedef struct plain_planner {
    bl_planner_settings settings;
    bool forecasts; /* as `value` does */
    bl_histories histories;
    bl_bid bids[ROOM];
    const bl_request *overdue[ROOM], *booked[ROOM];
    bl_slot slots[ROOM];
    size_t bid_count, overdue_count, booked_count;
    uint64_t searches;
} plain_planner;

static plain_planner twin;

static double worth(bl_view *view, const bl_bid *bid, bl_time start)
{
    if (!twin.forecasts)
        return bl_view_value(view, bid->job, start + bid->job->planned);
    double sum = 0;
    for (size_t i = 0; i < BL_FORECAST_POINTS; i++)
        sum += bl_view_value(view, bid->job, start + bid->forecast.runtimes[i]);
    return sum / BL_FORECAST_POINTS;
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)state, (void)view, (void)error;
    twin.bids[twin.bid_count++] = (bl_bid){
        .job = job, .forecast = bl_histories_forecast(&twin.histories, job), .rank = UINT32_MAX};
    if (twin.settings.least_left > 0)
        bl_forecast_widen(&twin.bids[twin.bid_count - 1].forecast, job, 0.9);
    return true;
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)state;
    return !completed ||
           bl_histories_learn(&twin.histories, job, bl_view_now(view) - job->start, error);
}

static void forget(const bl_request *job)
{
    for (size_t i = 0; i < twin.bid_count; i++)
        if (twin.bids[i].job == job)
            memmove(twin.bids + i, twin.bids + i + 1, (--twin.bid_count - i) * sizeof(bl_bid));
    for (size_t i = 0; i < twin.overdue_count; i++)
        if (twin.overdue[i] == job)
            memmove(twin.overdue + i, twin.overdue + i + 1,
                    (--twin.overdue_count - i) * sizeof(const bl_request *));
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)state, (void)view, (void)error;
    forget(job);
    return true;
}

static bool is_worthless(const bl_request *job)
{
    bool is_listed = false;
    for (size_t i = 0; i < twin.bid_count; i++)
        is_listed |= twin.bids[i].job == job;
    for (size_t i = 0; i < twin.overdue_count; i++)
        is_listed |= twin.overdue[i] == job;
    return !is_listed;
}

static bool may_lead(const bl_view *view)
{
    if (!twin.settings.shares_drains)
        return twin.overdue_count == 0;
    bool sees_burst = false;
    bl_time start = bl_view_now(view);
    size_t count = 0;
    for (const bl_request *job = bl_view_waiting(view); job; job = bl_view_next(job)) {
        sees_burst |= count++ < BL_BURST_JOBS && start - job->arrival >= twin.settings.max_wait;
        start += job->planned / BL_MAX(bl_view_cores(view) / job->shape.cores, 1);
    }
    return twin.overdue_count > 0 || sees_burst;
}

static void reclassify(bl_view *view)
{
    bl_time now = bl_view_now(view), max_wait = twin.settings.max_wait;
    for (size_t i = twin.bid_count; i-- > 0;) {
        const bl_request *job = twin.bids[i].job;
        twin.bids[i].density = bl_density(job, worth(view, &twin.bids[i], now));
        if (twin.bids[i].density == 0 || now - job->arrival >= max_wait)
            forget(job);
    }
    bl_time lead = (bl_time)(twin.settings.lead * (double)max_wait);
    for (const bl_request *job = bl_view_waiting(view); job; job = bl_view_next(job))
        if (now - job->arrival >= max_wait - (may_lead(view) ? lead : 0) && is_worthless(job) &&
            !bl_view_holder(view, job))
            twin.overdue[twin.overdue_count++] = job;
}

/* Returns whether the job still waits. */
static bool serve(bl_view *view, const bl_request *job, bool reserves)
{
    if (bl_view_try_start(view, job)) {
        forget(job);
        return false;
    }
    if (reserves && !bl_view_holder(view, job)) {
        bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &twin.slots[twin.booked_count]);
        twin.booked[twin.booked_count++] = job;
    }
    return true;
}

static int denser_first(const void *left, const void *right)
{
    const bl_bid *a = left, *b = right;
    return a->density != b->density ? BL_COMPARE(b->density, a->density)
                                    : BL_COMPARE(a->job->order, b->job->order);
}

static void order_bids(bl_view *view)
{
    size_t free = 0;
    for (size_t i = 0; i < twin.bid_count; i++)
        if (!bl_view_holder(view, twin.bids[i].job)) {
            bl_bid other = twin.bids[free];
            twin.bids[free++] = twin.bids[i];
            twin.bids[i] = other;
        }
    size_t count = BL_MIN(free, (size_t)twin.settings.window);
    if (count < free)
        qsort(twin.bids, free, sizeof(bl_bid), denser_first);
    bl_bid window[BL_ORDERING_MAX];
    bl_ordering_problem problem = {view, bl_view_plan(view),    worth, window, count,
                                   NULL, twin.settings.wariness};
    bl_room room = bl_plan_room(problem.plan);
    bool has_room = false;
    for (size_t i = 0; i < count; i++) {
        window[i] = twin.bids[i];
        window[i].last_start = window[i].earliest =
            bl_plan_earliest(problem.plan, window[i].job, BL_NEVER);
        window[i].last_worth = window[i].most =
            bl_ordering_worth(&problem, &window[i], window[i].earliest);
        has_room |= window[i].job->planned <= bl_room_longest(&room, window[i].job->shape.cores);
    }
    bl_ordering best;
    bl_ordering_by_rule(&problem, BL_AS_LAST_TIME, &best);
    if (has_room && count > 1) {
        bl_random random;
        bl_plan_save(problem.plan);
        bl_genetic_search(&problem, &twin.settings.search,
                          bl_random_open(&random, bl_view_seed(view), "ga", twin.searches++),
                          &best);
    }
    for (size_t i = 0; i < twin.bid_count; i++) {
        twin.bids[i] = i < count ? window[best.bids[i]] : twin.bids[i];
        twin.bids[i].rank = i < free ? (uint32_t)i : UINT32_MAX;
    }
}

static bool deserves_slot(bl_view *view, const bl_bid *bid)
{
    bl_time start = bl_plan_earliest(bl_view_plan(view), bid->job, BL_NEVER);
    double left = start == BL_NEVER ? 0 : worth(view, bid, start);
    return bl_density(bid->job, left) >= twin.settings.least_left * bid->density;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    bl_plan *plan = bl_view_plan(view);
    const bl_request *job = bl_view_waiting(view), *next;
    while (job && job->shape.cores > bl_plan_free_cores(plan))
        job = bl_view_next(job);
    if (!job)
        return true;
    reclassify(view);
    for (size_t i = 0; i < twin.overdue_count;)
        i += serve(view, twin.overdue[i], true);
    order_bids(view);
    for (size_t i = 0; i < twin.bid_count;)
        i += serve(view, twin.bids[i].job, deserves_slot(view, &twin.bids[i]));
    size_t booked_before = twin.booked_count;
    for (job = bl_view_waiting(view); job; job = next) {
        next = bl_view_next(job);
        if (is_worthless(job))
            serve(view, job, twin.booked_count == booked_before);
    }
    for (; twin.booked_count > 0; twin.booked_count--)
        bl_plan_release(plan, twin.booked[twin.booked_count - 1],
                        &twin.slots[twin.booked_count - 1]);
    return true;
}

TEST(the_planner_does_as_one_that_serves_every_job)
{
    static const bl_policy plain = {.component.name = "plain",
                                    .traits = BL_HEEDS_LIMITS,
                                    .arrive = arrive,
                                    .end = end,
                                    .cancel = cancel,
                                    .schedule = schedule};
    const char *const policies[] = {"ga:", "value:", "value:edition=1,", "value:"};
    for (uint64_t seed = 0; seed < 40; seed++) {
        scene test;
        twins_set_scene(&test, seed);
        /* Above seven jobs, the search depends on the order in which it is handed them. */
        char tuned[80];
        snprintf(tuned, sizeof tuned, "%spopulation=3,generations=1,window=%d,max-wait=%s",
                 policies[seed % 4], (int)(seed % 11 + 1), seed % 5 < 2 ? "70s" : "none");
        bl_spec spec;
        CHECK_OK(bl_spec_parse(&spec, &bl_policy_catalog, tuned, &test_error));
        twin =
            (plain_planner){*(const bl_planner_settings *)spec.config, .forecasts = seed % 4 > 0};
        if (seed % 2) {
            twin.settings.shares_drains = twin.settings.search.promotes = true;
            twin.settings.wariness = 1.25;
            twin.settings.least_left = 0.5;
        }
        twins_compare(&test, tuned, &plain, seed);
        free(twin.histories.items);
        bl_spec_free(&spec);
        scene_free(&test);
    }
}
