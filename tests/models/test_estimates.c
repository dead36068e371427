#include "models/estimates/modes.h"
#include "models/models.h"
#include "tests/support/scene.h"

enum {
    MANY = 20000,
    USERS = 2000
};

static bl_job room[MANY];

/* Equal jobs that request four times their need. */
static bl_jobs equal_jobs(size_t count, bl_time runtime)
{
    for (uint32_t i = 0; i < count; i++)
        room[i] = (bl_job){.runtime = runtime,
                           .limit = BL_MIN(4 * runtime, BL_TIME_MAX),
                           .origin = i,
                           .user = 1 + i % USERS};
    return (bl_jobs){room, count, count};
}

static bool apply(const char *model, bl_jobs jobs, uint64_t seed)
{
    bl_spec spec;
    bool ok =
        bl_spec_parse(&spec, &bl_estimate_catalog, model, &test_error) &&
        ((const bl_estimate_model *)spec.component)->apply(spec.config, &jobs, seed, &test_error);
    bl_spec_free(&spec);
    return ok;
}

static double fraction_up_to(bl_time limit)
{
    double jobs = 0;
    for (size_t i = 0; i < MANY; i++)
        jobs += room[i].limit <= limit;
    return jobs / MANY;
}

static bl_modes modes_for(size_t jobs, bl_time max, double max_fraction, uint64_t seed)
{
    bl_random random;
    bl_modes modes;
    bl_modes_draw(&modes, jobs, max, max_fraction, bl_random_open(&random, seed, "modes", 0));
    return modes;
}

static int by_falling_fraction(const void *a, const void *b)
{
    return BL_COMPARE(((const bl_mode *)b)->fraction, ((const bl_mode *)a)->fraction);
}

TEST(f_is_uniform_up_to_f_plus_one)
{
    CHECK_OK(apply("f:f=4", equal_jobs(MANY, BL_HOUR), 1));
    CHECK_NEAR(fraction_up_to(BL_HOUR - 1), 0, 0);
    for (int hours = 2; hours <= 5; hours++)
        CHECK_NEAR(fraction_up_to(hours * BL_HOUR), (hours - 1) / 4.0, 0.015);
    CHECK_OK(apply("f:f=0.1,random=no", equal_jobs(1, BL_HOUR), 1));
    CHECK_INT(room[0].limit, 66 * BL_MINUTE);
}

TEST(phi_has_an_exact_share_and_a_flat_rest)
{
    CHECK_OK(apply("phi:phi=0.3,max=10h", equal_jobs(MANY, BL_HOUR), 1));
    CHECK_NEAR(fraction_up_to(BL_HOUR), 0.3, 0.015);
    CHECK_NEAR(fraction_up_to(4 * BL_HOUR), 0.3 + 0.7 * 0.75, 0.015);
    CHECK_NEAR(fraction_up_to(10 * BL_HOUR), 1, 0);
}

TEST(padding_is_lognormal_and_may_fall_short)
{
    CHECK_OK(apply("padding:factor=2,spread=0.693", equal_jobs(MANY, BL_HOUR), 1));
    CHECK_NEAR(fraction_up_to(2 * BL_HOUR), 0.5, 0.015);
    CHECK_NEAR(fraction_up_to(BL_HOUR), 0.1587, 0.015);
    static const int minutes[][2] = {{1, 5}, {8, 20}, {11, 30}, {16, 60}, {30, 60}, {61, 180}};
    for (size_t i = 0; i < BL_COUNT(minutes); i++) {
        CHECK_OK(apply("padding:spread=0,round=yes", equal_jobs(1, minutes[i][0] * BL_MINUTE), 1));
        CHECK_INT(room[0].limit, minutes[i][1] * BL_MINUTE);
    }
}

TEST(survey_tightens_the_requests_of_half_the_users)
{
    CHECK_OK(apply("survey:cut=0.6", equal_jobs(MANY, BL_HOUR), 1));
    double tightened = fraction_up_to(4 * BL_HOUR - 1), cut_hours = 0;
    CHECK_NEAR(tightened, 0.5, 0.04);
    for (size_t i = 0; i < MANY; i++) {
        CHECK(room[i].limit >= BL_HOUR && room[i].limit <= 4 * BL_HOUR);
        CHECK_INT(room[i].limit < 4 * BL_HOUR, room[i % USERS].limit < 4 * BL_HOUR);
        cut_hours += 4 - bl_hours(room[i].limit);
    }
    CHECK_NEAR(cut_hours / (tightened * MANY), 0.6 * 3, 0.03);
}

TEST(a_request_depends_on_the_seed_and_not_on_the_window)
{
    static const char *const models[] = {"f", "phi:phi=0", "padding", "survey:share=1"};
    for (size_t m = 0; m < BL_COUNT(models); m++) {
        CHECK_OK(apply(models[m], equal_jobs(10, BL_DAY), 1));
        bl_time whole = room[9].limit;
        for (uint64_t seed = 1; seed <= 2; seed++) {
            equal_jobs(10, BL_DAY);
            CHECK_OK(apply(models[m], (bl_jobs){room + 9, 1, 1}, seed));
            CHECK_INT(room[9].limit == whole, seed == 1);
        }
    }
}

TEST(requests_stay_in_range)
{
    static const char *const models[] = {
        "f:f=1e6", "phi", "modal", "survey", "padding:spread=10", "padding:round=yes"};
    static const bl_time runtimes[] = {1, BL_SECOND, BL_TIME_MAX};
    for (size_t m = 0; m < BL_COUNT(models); m++) {
        for (size_t r = 0; r < BL_COUNT(runtimes); r++) {
            CHECK_OK(apply(models[m], equal_jobs(100, runtimes[r]), 1));
            for (size_t i = 0; i < 100; i++)
                CHECK(room[i].limit >= 1 && room[i].limit <= BL_TIME_MAX);
        }
    }
}

TEST(modes_have_the_published_head)
{
    static const int minutes[] = {5,   10,  15,  20,  30,  60,  120, 180, 240,  300,
                                  360, 480, 600, 720, 780, 840, 900, 960, 1020, 1080};
    bl_modes modes = modes_for(250000, 18 * BL_HOUR, 0, 1);
    bl_sort(modes.items, modes.count, sizeof *modes.items, by_falling_fraction);
    CHECK_INT(modes.items[0].time, 18 * BL_HOUR);
    CHECK_NEAR(modes.items[0].fraction, 0.2173, 1e-4);
    CHECK_NEAR(modes.items[1].fraction, 0.1031, 1e-4);
    CHECK_NEAR(modes.items[2].fraction, 0.0871, 1e-4);
    CHECK_NEAR(modes.items[19].fraction, 0.00866, 1e-5);
    double head = 0;
    for (size_t i = 0; i < modes.count; i++)
        for (size_t k = 0; k < BL_COUNT(minutes); k++)
            head += modes.items[i].time == minutes[k] * BL_MINUTE ? (double)modes.items[i].jobs : 0;
    CHECK_NEAR(head / 250000, 0.89, 0.001);
    CHECK_INT(modes_for(1000, 18 * BL_HOUR, 0, 1).count, 35);
    CHECK_INT(modes_for(40000, 18 * BL_HOUR, 0, 1).count, 215);
    CHECK_NEAR(modes_for(1000, 18 * BL_HOUR, 0.4, 1).items[0].fraction, 0.4, 1e-9);
}

TEST(modes_add_up_for_any_size_and_maximum)
{
    static const bl_time maxima[] = {BL_SECOND, 7 * BL_MINUTE, BL_HOUR, 36 * BL_HOUR, BL_TIME_MAX};
    for (size_t jobs = 1; jobs < 1000000; jobs += 1 + jobs / 4) {
        for (size_t m = 0; m < BL_COUNT(maxima); m++) {
            bl_modes modes = modes_for(jobs, maxima[m], jobs % 2 ? 0 : BL_HEAD_FRACTION, jobs);
            size_t total = 0;
            for (size_t i = 0; i < modes.count; i++) {
                CHECK(modes.items[i].jobs > 0 && modes.items[i].time > 0);
                CHECK(i == 0 || modes.items[i].time < modes.items[i - 1].time);
                total += modes.items[i].jobs;
            }
            CHECK_INT(modes.items[0].time, maxima[m]);
            CHECK_INT(total, jobs);
        }
    }
}

TEST(modal_deals_its_histogram_and_covers_every_job)
{
    bl_jobs jobs = equal_jobs(MANY, BL_SECOND);
    for (size_t i = 0; i < MANY; i++)
        room[i].runtime = 18 * BL_HOUR / (bl_time)(1 + i % 500);
    CHECK_OK(apply("modal", jobs, 3));
    for (size_t i = 0; i < MANY; i++)
        CHECK(room[i].limit >= room[i].runtime);
    bl_modes modes = modes_for(MANY, 18 * BL_HOUR, 0, 3);
    for (size_t i = 0; i < modes.count; i++) {
        double share =
            fraction_up_to(modes.items[i].time) - fraction_up_to(modes.items[i].time - 1);
        CHECK_NEAR(share * MANY, (double)modes.items[i].jobs, 1e-6);
    }
}

TEST(modal_serves_small_logs_and_explains_a_failure)
{
    for (size_t count = 0; count < 200; count++) {
        CHECK_OK(apply("modal", equal_jobs(count, 10 * BL_HOUR), count));
        for (size_t i = 0; i < count; i++)
            CHECK_INT(room[i].limit, 10 * BL_HOUR);
    }
    CHECK_FAILS(apply("modal", equal_jobs(200, 10 * BL_HOUR), 1), "raise max or max-share");
}

TEST(a_job_that_never_ran_keeps_its_request)
{
    for (const char *const *model = BL_CHOICES("exact", "f", "phi", "padding", "survey", "modal");
         *model; model++) {
        bl_jobs jobs = equal_jobs(100, BL_MINUTE);
        room[7].flags = BL_JOB_NEVER_RAN;
        room[7].runtime = room[7].limit = 77 * BL_HOUR + BL_SECOND;
        CHECK_OK(apply(*model, jobs, 1));
        CHECK_INT(room[7].limit, 77 * BL_HOUR + BL_SECOND);
    }
}
