/* Embargoes and clearing times, each against a plain run of jobs that were changed to match. */
#include "policies/policies.h"
#include "sim/check.h"
#include "tests/support/scene.h"

enum {
    JOBS = 80
};

static void for_every_policy(void (*check)(const char *policy, uint64_t seed), uint64_t seeds)
{
    for (const bl_component *const *policy = bl_policy_catalog.components; *policy; policy++) {
        const char *name = (*policy)->name;
        for (uint64_t seed = 0; seed < seeds && !bl_is_one_of(name, BL_CHOICES("plugin", "python"));
             seed++)
            check(strcmp(name, "score") == 0 ? "score:formula=wait*size/request" : name, seed);
    }
}

static void draw_embargoes(scene *test, bl_embargo embargoes[JOBS], uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "embargoes", 0);
    for (size_t i = 0; i < JOBS; i++)
        embargoes[i] = (bl_embargo){test_draw(rng, 0, 1) * test_draw(rng, 1, 50) * BL_SECOND, ""};
    test->setup.embargoes = embargoes;
}

static void check_anything_goes(const char *policy, uint64_t seed)
{
    scene test;
    bl_embargo embargoes[JOBS];
    bl_dependency links[] = {{9, 2, 0, BL_ITS_END}, {30, 9, BL_SECOND, BL_ITS_START}};
    bl_dependencies dependencies = {links, BL_COUNT(links), 0};
    scene_random(&test, seed, JOBS);
    scene_add_some_of_each(&test, seed);
    if (seed % 7 != 0)
        draw_embargoes(&test, embargoes, seed);
    test.setup.dependencies = seed % 3 == 0 ? &dependencies : NULL;
    test.setup.feedback = seed % 6 == 3;
    test.setup.begin = seed % 6 == 2 ? test.setup.jobs[JOBS / 4].eligible : 0;
    test.setup.clearing = seed % 7 == 1 ? 0 : (double)(1 + seed % 3) / 3;
    CHECK_THAT(scene_run(&test, policy), "%s, seed %d: %s", policy, (int)seed, test_error.message);
    bl_time starts[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        starts[i] = test.schedule.outcomes[i].start;
    test.setup.checked = test.setup.guarded = false;
    CHECK_OK(scene_run(&test, policy));
    for (size_t i = 0; i < JOBS; i++)
        CHECK_THAT(test.schedule.outcomes[i].start == starts[i], "%s, seed %d", policy, (int)seed);
    scene_free(&test);
}

TEST(with_embargoes_and_clearing_every_policy_passes_the_checker_and_repeats_itself)
{
    for_every_policy(check_anything_goes, 10);
}

static void check_later_twin(const char *policy, uint64_t seed)
{
    scene held, late;
    bl_embargo embargoes[JOBS];
    scene_random(&held, seed, JOBS);
    scene_random(&late, seed, JOBS);
    draw_embargoes(&held, embargoes, seed);
    bl_job moved[JOBS]; /* the log stays as it is, since curves are drawn from it */
    for (size_t i = 0; i < JOBS; i++) {
        if (i == 0 || held.setup.jobs[i].cores > held.machine.cores)
            embargoes[i].length = 0; /* it sets the clock, or is rejected at once */
        moved[i] = held.setup.jobs[i];
        moved[i].eligible += embargoes[i].length;
    }
    CHECK_OK(bl_jobs_sort(&(bl_jobs){moved, JOBS, JOBS}, &test_error));
    late.setup.jobs = moved;
    CHECK_OK(scene_run(&held, policy) && scene_run(&late, policy));
    for (size_t i = 0; i < JOBS; i++) {
        uint32_t twin = late.setup.jobs[i].origin;
        CHECK_THAT(scene_start(&held, twin) == scene_start(&late, i), "%s", policy);
        CHECK_INT(held.schedule.outcomes[twin].arrival, held.setup.jobs[twin].eligible);
    }
    scene_free(&held);
    scene_free(&late);
}

TEST(to_every_policy_an_embargo_is_a_later_arrival)
{
    for_every_policy(check_later_twin, 3);
}

TEST(under_fcfs_clearing_is_a_longer_run)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        scene clearing, longer;
        scene_random(&clearing, seed, JOBS);
        scene_random(&longer, seed, JOBS);
        clearing.setup.clearing = 0.25;
        for (size_t i = 0; i < JOBS; i++) {
            bl_job *job = &longer.log.jobs.items[i];
            job->runtime += job->runtime / 4;
            job->limit += job->limit / 4;
        }
        CHECK_OK(scene_run(&clearing, "fcfs") && scene_run(&longer, "fcfs"));
        for (size_t i = 0; i < JOBS; i++)
            CHECK_INT(clearing.schedule.outcomes[i].start, longer.schedule.outcomes[i].start);
        scene_free(&clearing);
        scene_free(&longer);
    }
}

TEST(limits_and_dependants_do_not_wait_for_clearing)
{
    scene test;
    scene_init(&test, 4);
    scene_add(&test, 0, 100, 2, 100)->user = 1;
    scene_add(&test, 0, 100, 1, 100)->user = 1;
    scene_add(&test, 0, 100, 1, 100)->user = 2;
    scene_add(&test, 101, 1, 2, 1)->user = 3;
    scene_limit(&test, BL_PER_USER, BL_ANY_QUEUE, BL_JOB_COUNT, 1);
    test.setup.dependencies = &(bl_dependencies){&(bl_dependency){.job = 2, .after = 0}, 1, 0};
    test.setup.clearing = 0.5;
    CHECK_OK(scene_run(&test, "easy"));
    CHECK_INT(scene_start(&test, 1), 100);
    CHECK_INT(scene_start(&test, 2), 100);
    CHECK_INT(scene_start(&test, 3), 150);
    scene_free(&test);
}

TEST(the_checker_finds_a_start_during_an_embargo_or_a_clearing)
{
    scene test;
    scene_init(&test, 1);
    scene_add(&test, 0, 10, 1, 10);
    scene_add(&test, 0, 10, 1, 10);
    CHECK_OK(scene_run(&test, "easy"));
    test.setup.embargoes = (bl_embargo[]){{0}, {10 * BL_SECOND + 1, ""}};
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), "--hold");
    test.setup.embargoes = NULL;
    test.setup.clearing = 0.01;
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), "--usable");
    scene_free(&test);
}
