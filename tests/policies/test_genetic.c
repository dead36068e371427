/* The genetic search against the best of all orderings. */
#include "policies/planner/planner.h"
#include "policies/policies.h"
#include "sim/plan/plan_type.h"
#include "tests/support/scene.h"

enum {
    CORES = 16,
    MOST_JOBS = 7
};

/* Worth falls in a straight line from `density` to nothing at the job's limit. */
static double falling_worth(bl_view *view, const bl_bid *bid, bl_time start)
{
    (void)view;
    return bid->density * BL_MAX(0, 1 - (double)start / (double)bid->job->limit);
}

static double worth_of(const bl_ordering_problem *problem, const uint8_t *order)
{
    double worth = 0;
    for (size_t i = 0; i < problem->count; i++) {
        bl_slot slot;
        bl_plan_reserve(problem->plan, problem->bids[order[i]].job, BL_NEVER, &slot);
        worth += falling_worth(NULL, &problem->bids[order[i]], slot.start);
    }
    bl_plan_restore(problem->plan);
    return worth;
}

static double best_of_all(const bl_ordering_problem *problem, uint8_t *order, size_t placed)
{
    if (placed == problem->count)
        return worth_of(problem, order);
    double best = 0;
    for (size_t i = placed; i < problem->count; i++) {
        uint8_t tried[MOST_JOBS];
        memcpy(tried, order, sizeof tried);
        tried[placed] = order[i];
        tried[i] = order[placed];
        best = fmax(best, best_of_all(problem, tried, placed + 1));
    }
    return best;
}

/* The worth that the search finds, as a share of the best. */
static double search_random_queue(const char *spec, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "queue", 0);
    bl_request jobs[MOST_JOBS];
    bl_bid bids[MOST_JOBS];
    bl_ordering_problem problem = {.plan = bl_pool_plan(CORES, &test_error),
                                   .worth = falling_worth,
                                   .bids = bids,
                                   .count = 2 + seed % (MOST_JOBS - 1)};
    bl_plan_reserve(problem.plan, &(bl_request){.shape.cores = 6, .planned = 30}, 0, &(bl_slot){0});
    for (size_t i = 0; i < problem.count; i++) {
        jobs[i] = (bl_request){.shape.cores = (int32_t)test_draw(rng, 1, CORES),
                               .planned = test_draw(rng, 5, 60),
                               .limit = test_draw(rng, 40, 250),
                               .order = i};
        bids[i] = (bl_bid){
            .job = &jobs[i], .density = (double)test_draw(rng, 1, 100), .rank = UINT32_MAX};
        bids[i].earliest = bl_plan_earliest(problem.plan, &jobs[i], BL_NEVER);
        bids[i].most = falling_worth(NULL, &bids[i], bids[i].earliest);
    }
    bl_plan_save(problem.plan);
    bl_spec ga;
    CHECK_OK(bl_spec_parse(&ga, &bl_policy_catalog, spec, &test_error));
    bl_ordering found;
    bl_genetic_search(&problem, &((const bl_planner_settings *)ga.config)->search, rng, &found);
    double share =
        worth_of(&problem, found.bids) / best_of_all(&problem, (uint8_t[]){0, 1, 2, 3, 4, 5, 6}, 0);
    bl_spec_free(&ga);
    problem.plan->type->destroy(problem.plan);
    return share;
}

TEST(the_search_comes_close_to_the_best_of_all_orderings)
{
    enum {
        QUEUES = 240
    };

    double quick = 0, thorough = 0, unsearched = 0;
    for (uint64_t seed = 0; seed < QUEUES; seed++) {
        double share = search_random_queue("ga", seed);
        CHECK_THAT(share > 0.85 && share < 1 + 1e-12, "seed %d gives %g", (int)seed, share);
        quick += share / QUEUES;
        thorough +=
            search_random_queue("ga:population=40,generations=100,patience=100", seed) / QUEUES;
        unsearched += search_random_queue("ga:population=1,generations=0", seed) / QUEUES;
    }
    CHECK_NEAR(quick, 1, 0.01);
    CHECK_NEAR(thorough, 1, 0.0005);
    CHECK(unsearched < 0.97);
}
