/* Remembered turns against trying every order on the plan. */
#include <gsl/gsl_randist.h>

#include "policies/planner/trials.h"
#include "tests/support/scene.h"

enum {
    JOBS = 14,
    ORDERS = 500 /* enough for the turns of one family to run out */
};

static size_t runs_with_families, runs_that_forgot;

static void compare_order(bl_trials *trials, const size_t *order)
{
    bl_time starts[JOBS];
    bl_trials_begin(trials);
    for (size_t i = 0; i < trials->job_count; i++)
        starts[i] = bl_trials_next(trials, order[i], i + 1 == trials->job_count);
    bl_plan_restore(trials->plan);
    for (size_t i = 0; i < trials->job_count; i++) {
        bl_slot slot;
        bl_plan_reserve(trials->plan, trials->jobs[order[i]].request, BL_NEVER, &slot);
        CHECK_INT(starts[i], slot.start);
    }
    bl_plan_restore(trials->plan);
}

static void compare_orders(bl_view *view)
{
    static bl_trials trials;
    size_t order[JOBS];
    bl_trials_open(&trials, view);
    for (const bl_request *job = bl_view_waiting(view); job; job = bl_view_next(job)) {
        order[trials.job_count] = trials.job_count;
        bl_trials_add(&trials, job);
    }
    runs_with_families += trials.jobs[trials.job_count - 1].family != 0;
    bl_plan_save(trials.plan);
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, bl_view_seed(view), "orders", 0);
    for (size_t i = 0; i < ORDERS; i++) {
        size_t turns = trials.turn_count;
        gsl_ran_shuffle(rng, order, trials.job_count, sizeof *order);
        compare_order(&trials, order);
        runs_that_forgot += trials.turn_count < turns;
    }
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    if (bl_view_now(view) == 0 && bl_view_waiting(view))
        compare_orders(view);
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_view_try_start(view, job);
    }
    return true;
}

TEST(trials_give_the_starts_that_the_plan_does)
{
    static const bl_policy policy = {.component.name = "trials", .schedule = schedule};
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene test;
        scene_random(&test, seed, JOBS);
        scene_make_cluster(&test, seed);
        /* Queue 1 has the other groups, so only licences can join its jobs to these. */
        CHECK_OK(bl_vec_push(&test.queues[0].groups, 1, &test_error) &&
                 bl_vec_push(&test.queues[2].groups, 1, &test_error));
        if (seed % 2)
            scene_add_extras(&test, seed);
        bl_job *jobs = test.log.jobs.items;
        jobs[JOBS - 2] = jobs[JOBS - 3] = jobs[0];
        for (size_t i = 0; i < JOBS; i++) {
            jobs[i].submit = jobs[i].eligible = 0;
            jobs[i].cores = BL_MIN(jobs[i].cores, 3);
            jobs[i].nodes = jobs[i].gpus = 0;
            jobs[i].memory /= 8;
        }
        CHECK_OK(scene_run_custom(&test, &policy));
        scene_free(&test);
    }
    CHECK(runs_with_families > 0 && runs_that_forgot > 0);
}
