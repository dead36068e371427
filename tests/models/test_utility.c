#include "tests/support/scene.h"

enum {
    JOBS = 300
};

static void get_curve(const scene *self, size_t job, bl_curve *curve)
{
    bl_utility_curve(&self->utility, &self->log.jobs.items[job], curve);
}

static double value_at(const scene *self, size_t job, bl_time turnaround)
{
    bl_curve curve;
    get_curve(self, job, &curve);
    return bl_curve_value(curve.points, curve.count, turnaround);
}

TEST(generated_curves_never_rise_or_go_back)
{
    const char *const models[] = {"synthetic", "synthetic:points=0,spread=5,floor=0",
                                  "synthetic:points=32,deadline=runtime,factor=0", "calendar",
                                  "calendar:evening=24,morning=0,anchor=request"};
    scene world;
    scene_random(&world, 1, JOBS);
    for (size_t m = 0; m < BL_COUNT(models); m++) {
        scene_use_utility(&world, models[m]);
        for (size_t job = 0; job < JOBS; job++) {
            bl_curve curve;
            get_curve(&world, job, &curve);
            CHECK(curve.count >= 2 && curve.points[curve.count - 1].value >= 0);
            for (size_t i = 1; i < curve.count; i++)
                CHECK(curve.points[i].turnaround >= curve.points[i - 1].turnaround &&
                      curve.points[i].value <= curve.points[i - 1].value);
        }
    }
    scene_free(&world);
}

TEST(scoring_gives_the_value_on_the_whole_curve)
{
    scene world;
    scene_random(&world, 2, JOBS);
    scene_use_utility(&world, "synthetic");
    for (size_t job = 0; job < JOBS; job++) {
        bl_curve curve;
        get_curve(&world, job, &curve);
        for (size_t i = 0; i < 3 * curve.count; i++) {
            bl_time time = curve.points[i / 3].turnaround + (bl_time)(i % 3) - 1;
            double best;
            CHECK_NEAR(bl_utility_value(&world.utility, &world.log.jobs.items[job], time, &best),
                       value_at(&world, job, time), 0);
            CHECK_NEAR(best, curve.points[0].value, 0);
        }
    }
    scene_free(&world);
}

static bool curve_depends_on_run_time(const char *model)
{
    scene world;
    scene_init(&world, 4);
    bl_job *job = scene_add(&world, 0, 100, 2, 1000);
    scene_use_utility(&world, model);
    bl_curve before, after;
    get_curve(&world, 0, &before);
    job->runtime = 700 * BL_SECOND;
    get_curve(&world, 0, &after);
    bool differs = before.count != after.count;
    for (size_t i = 0; !differs && i < before.count; i++)
        differs = before.points[i].turnaround != after.points[i].turnaround ||
                  before.points[i].value != after.points[i].value;
    scene_free(&world);
    return differs;
}

TEST(anchoring_at_the_request_hides_the_run_time)
{
    CHECK(curve_depends_on_run_time("synthetic"));
    CHECK(curve_depends_on_run_time("calendar"));
    CHECK(!curve_depends_on_run_time("synthetic:anchor=request"));
    CHECK(!curve_depends_on_run_time("synthetic:anchor=request,deadline=runtime"));
    CHECK(!curve_depends_on_run_time("calendar:anchor=request"));
}

static void check_declared(const scene *world, const bl_job *job, const bl_curve *expected)
{
    bl_curve declared;
    bl_utility_declare(&world->utility, job, bl_job_stream(job), &declared);
    CHECK_INT(declared.count, expected->count);
    for (size_t i = 0; i < declared.count; i++) {
        CHECK_INT(declared.points[i].turnaround, expected->points[i].turnaround);
        CHECK_NEAR(declared.points[i].value, expected->points[i].value, 0);
    }
}

TEST(a_curve_declared_for_the_request_is_that_of_a_job_that_uses_it_all)
{
    const char *const models[][2] = {
        {"synthetic", "synthetic:declared=request"},
        {"synthetic:deadline=runtime", "synthetic:deadline=runtime,declared=request"},
        {"calendar", "calendar:declared=request"}};
    for (size_t m = 0; m < BL_COUNT(models); m++) {
        scene world;
        scene_init(&world, 4);
        bl_job *job = scene_add(&world, 0, 1000, 2, 1000);
        job->wait = BL_HOUR;
        scene_use_utility(&world, models[m][0]);
        bl_curve whole;
        get_curve(&world, 0, &whole);
        job->runtime = 100 * BL_SECOND;
        double earned = value_at(&world, 0, 200 * BL_SECOND);
        scene_use_utility(&world, models[m][1]);
        check_declared(&world, job, &whole);
        CHECK(earned > 0 && earned < whole.points[0].value / 5);
        CHECK_NEAR(value_at(&world, 0, 200 * BL_SECOND), earned, 0);
        scene_free(&world);
    }
}

TEST(a_job_stopped_at_its_limit_can_be_worth_nothing_unknown_to_policies)
{
    scene world;
    scene_init(&world, 4);
    scene_add(&world, 0, 1000, 2, 1000);
    scene_add(&world, 0, 999, 2, 1000);
    scene_add(&world, 0, 1000, 2, 1000)->flags |= BL_JOB_NO_REQUEST;
    scene_use_utility(&world, "synthetic");
    bl_curve full;
    get_curve(&world, 0, &full);
    scene_use_utility(&world, "synthetic:at-limit=zero");
    CHECK(full.points[0].value > 0 && value_at(&world, 0, 0) == 0);
    CHECK(value_at(&world, 1, 0) > 0 && value_at(&world, 2, 0) > 0);
    check_declared(&world, &world.log.jobs.items[0], &full);
    scene_free(&world);
}

TEST(deadline_rules_set_the_length_of_the_decay)
{
    const struct {
        const char *model;
        int64_t seconds;
    } cases[] = {
        {"synthetic", 60},
        {"synthetic:factor=0.1", 10},
        {"synthetic:minimum=5m", 300},
        {"synthetic:deadline=runtime", 600},
        {"synthetic:deadline=runtime,factor=7", 700},
        {"synthetic:deadline=fixed,decay=1h", 3600},
    };

    scene world;
    scene_init(&world, 4);
    scene_add(&world, 0, 100, 2, 1000)->wait = 30 * BL_SECOND;
    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        scene_use_utility(&world, cases[i].model);
        bl_curve curve;
        get_curve(&world, 0, &curve);
        CHECK_INT(curve.points[curve.count - 1].turnaround, (100 + cases[i].seconds) * BL_SECOND);
    }
    scene_free(&world);
}

TEST(weights_set_the_mix_of_shapes)
{
    scene world;
    scene_random(&world, 2, JOBS);
    scene_use_utility(&world, "synthetic:linear=1,exponential=0,step=4,points=6");
    double steps = 0;
    for (size_t job = 0; job < JOBS; job++) {
        bl_curve curve;
        get_curve(&world, job, &curve);
        CHECK(curve.count == 4 || curve.count == 8);
        steps += curve.count == 4;
    }
    CHECK_NEAR(steps / JOBS, 0.8, 0.08);
    scene_free(&world);
}

TEST(calendar_curves_follow_the_clock_of_the_site)
{
    scene world;
    scene_init(&world, 4);
    world.queues[0].charge_rate = 10;
    world.log.epoch = (int64_t)(10000 * 24 + 18) * 3600;
    world.log.utc_offset = -8 * 3600; /* so time 0 is 10:00 */
    scene_add(&world, 0, 3600, 1, 3600);
    scene_add(&world, 23400, 3600, 1, 3600); /* at 16:30, too late for that evening */
    scene_use_utility(&world, "calendar:spread=0");
    CHECK_NEAR(value_at(&world, 0, BL_HOUR), 10, 1e-9);
    CHECK_NEAR(value_at(&world, 0, 4 * BL_HOUR), 9, 1e-9);
    CHECK_NEAR(value_at(&world, 0, 7 * BL_HOUR), 8, 1e-9);
    CHECK_NEAR(value_at(&world, 0, 7 * BL_HOUR + 1), 5, 1e-9);
    CHECK_NEAR(value_at(&world, 0, 23 * BL_HOUR), 5, 1e-9);
    CHECK_NEAR(value_at(&world, 0, 23 * BL_HOUR + 1), 0, 0);
    CHECK_NEAR(value_at(&world, 1, BL_DAY + 30 * BL_MINUTE), 8, 1e-9);
    scene_free(&world);
}
