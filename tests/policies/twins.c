#include "tests/policies/twins.h"

#include "base/units.h"

/* Few sizes and much variety in memory make for large groups in an indexed queue. */
static void make_alike(scene *test, gsl_rng *rng)
{
    for (size_t i = 0; i < test->log.jobs.count; i++) {
        bl_job *job = &test->log.jobs.items[i];
        job->cores = job->cores % 3 + 1;
        job->nodes = i % 16 == 0 ? job->nodes : 0;
        job->gpus = 0;
        job->memory = test->machine.nodes ? test_draw(rng, 1, 20 * BL_MIB) : 0;
    }
}

void twins_set_scene(scene *test, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "twins", 0);
    scene_random(test, seed, TWIN_JOBS);
    bl_time haste = test_draw(rng, 1, 12);
    for (bl_job *job = test->log.jobs.items; job < test->log.jobs.items + TWIN_JOBS; job++)
        job->submit = job->eligible = job->submit / BL_SECOND / haste * BL_SECOND;
    if (test_draw(rng, 0, 1))
        scene_make_cluster(test, seed);
    if (test_draw(rng, 0, 1))
        make_alike(test, rng);
    if (!test_draw(rng, 0, 3))
        scene_add_extras(test, seed);
    if (!test_draw(rng, 0, 2))
        scene_add_cancellations(test, seed);
    if (!test_draw(rng, 0, 3))
        scene_add_limits(test, seed);
    if (!test_draw(rng, 0, 3))
        scene_add_surprises(test, seed);
    test->setup.selection = test_draw(rng, 0, 1) ? BL_FIRST_FIT : (bl_selection)(seed % 6);
    test->setup.grace = test_draw(rng, 0, 3) ? 0 : BL_NEVER;
    test->setup.checked = test->setup.guarded = !test_draw(rng, 0, 3);
}

void twins_compare(scene *test, const char *tuned, const bl_policy *plain, uint64_t seed)
{
    bl_outcome expected[TWIN_JOBS];
    CHECK_THAT(scene_run_custom(test, plain), "seed %d: %s", (int)seed, test_error.message);
    memcpy(expected, test->schedule.outcomes, sizeof expected);
    CHECK_OK(scene_run(test, tuned));
    for (size_t j = 0; j < TWIN_JOBS; j++)
        CHECK_THAT(test->schedule.outcomes[j].start == expected[j].start &&
                       test->schedule.outcomes[j].end == expected[j].end,
                   "%s, seed %d, job %zu", tuned, (int)seed, j);
}
