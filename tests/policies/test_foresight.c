/* No policy may act on what it cannot know yet. Two runs differ only in the true run times of jobs
 * that are unfinished at some time in both, and must make the same starts until then. */
#include "models/models.h"
#include "policies/policies.h"
#include "tests/support/scene.h"

enum {
    JOBS = 90
};

static void redraw_unfinished(scene *test, bl_time until, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "foresight", 0);
    for (size_t j = 0; j < JOBS; j++) {
        const bl_outcome *outcome = &test->schedule.outcomes[j];
        bl_job *job = &test->log.jobs.items[j];
        if (!bl_outcome_ran(outcome) || outcome->end <= until)
            continue;
        bl_time done = BL_MAX(until - outcome->start, 0);
        job->runtime = done + test_draw(rng, 1, job->limit - done);
    }
}

static bool foresees(const char *policy, const char *predictor, const char *utility, uint64_t seed)
{
    scene test;
    scene_random(&test, seed, JOBS);
    scene_use_utility(&test, utility);
    CHECK_OK(bl_spec_parse(&test.predictor, &bl_predictor_catalog, predictor, &test_error));
    test.setup.predictor = &test.predictor;
    CHECK_OK(scene_run(&test, policy));
    bl_outcome before[JOBS];
    memcpy(before, test.schedule.outcomes, sizeof before);
    bl_time until = test.log.jobs.items[JOBS * 3 / 4].submit;
    redraw_unfinished(&test, until, seed);
    CHECK_OK(scene_run(&test, policy));
    bool differs = false, differs_later = false;
    for (size_t j = 0; j < JOBS; j++) {
        const bl_outcome *after = &test.schedule.outcomes[j];
        if (!bl_outcome_ran(after))
            continue;
        differs |=
            after->start != before[j].start && BL_MIN(after->start, before[j].start) <= until;
        differs_later |= after->end != before[j].end;
    }
    CHECK(differs_later);
    scene_free(&test);
    return differs;
}

static const char *const hiding[] = {
    "synthetic:declared=request", "synthetic:declared=request,deadline=runtime,minimum=1s",
    "synthetic:declared=request,at-limit=zero", "calendar:declared=request"};

/* Such as a plug-in's path or a formula. */
static bool needs_setting(const bl_catalog *catalog, const char *name)
{
    bl_spec spec;
    bool is_whole = bl_spec_parse(&spec, catalog, name, &(bl_error){0});
    bl_spec_free(&spec);
    return !is_whole;
}

static void check_policy(const char *policy)
{
    for (const bl_component *const *each = bl_predictor_catalog.components; *each; each++)
        for (uint64_t seed = 0; seed < 8 && !needs_setting(&bl_predictor_catalog, (*each)->name);
             seed++)
            CHECK_THAT(!foresees(policy, (*each)->name, hiding[seed % BL_COUNT(hiding)], seed),
                       "%s with %s, seed %d", policy, (*each)->name, (int)seed);
}

TEST(with_curves_declared_for_the_request_no_policy_foresees_a_run_time)
{
    for (const bl_component *const *each = bl_policy_catalog.components; *each; each++)
        if (!needs_setting(&bl_policy_catalog, (*each)->name))
            check_policy((*each)->name);
    check_policy("score:formula=value/planned");
    check_policy("value:max-wait=60s");
    check_policy("value:max-wait=60s,edition=1");
}

TEST(true_curves_do_give_run_times_away)
{
    for (const char *const *policy = BL_CHOICES("value", "ga", "firstprice"); *policy; policy++) {
        int leaks = 0;
        for (uint64_t seed = 0; seed < 8; seed++)
            leaks += foresees(*policy, "none", "synthetic", seed);
        CHECK_THAT(leaks >= 4, "%s: %d", *policy, leaks);
    }
}
