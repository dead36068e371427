/* Jobs that a log shows cancelled before they started, as the stages of a scenario treat them. */
#include "app/questions/compare.h"
#include "tests/support/test.h"

static bl_workload workload;
static bl_scenario scenario;
static bl_comparison comparison;

/* Times are in seconds. A job with a patience never ran. */
static void add_job(bl_time submit, bl_time runtime, int32_t cores, bl_time wait, bl_time patience)
{
    bl_job job = {.submit = submit * BL_SECOND,
                  .eligible = submit * BL_SECOND,
                  .runtime = runtime * BL_SECOND,
                  .limit = runtime * BL_SECOND,
                  .wait = wait * BL_SECOND,
                  .patience = patience * BL_SECOND,
                  .cores = cores,
                  .origin = (uint32_t)workload.jobs.count,
                  .flags = patience ? BL_JOB_IMPATIENT | BL_JOB_NEVER_RAN : 0,
                  .used = BL_USAGE_UNKNOWN};
    CHECK_OK(bl_vec_push(&workload.jobs, job, &test_error));
}

/* `settings` are names and values in turn. */
static void replay(const char *const *settings)
{
    bl_comparison_free(&comparison);
    bl_scenario_free(&scenario);
    bl_workload_free(&workload);
    workload = (bl_workload){.format = "csv", .procs = 4};
    add_job(0, 1000, 4, 0, 0);
    add_job(10, 5000, 4, -1, 20);
    add_job(20, 5000, 4, -1, 280);
    add_job(100, 50, 1, 900, 0);
    add_job(200, 50, 1, 800, 0);
    for (; *settings; settings += 2)
        CHECK_OK(bl_scenario_set(&scenario, settings[0], settings[1], &test_error));
    CHECK_OK(bl_compare(&comparison, &scenario, &workload, NULL, &test_error));
}

TEST(a_warm_start_inherits_cancelled_jobs_that_still_waited)
{
    for (const char *const *scale = BL_CHOICES("1", "0.1"); *scale; scale++) {
        replay(BL_CHOICES("policy", "easy", "check", "yes", "from", "100s", "warm-start", "yes",
                          "arrival-scale", *scale));
        const bl_job_set *jobs = &comparison.experiment.jobs;
        const bl_outcome *outcome = &comparison.runs[0].schedule.outcomes[1];
        CHECK_INT(jobs->inherited, 2);
        CHECK_INT(jobs->items[1].origin, 2);
        CHECK_INT(outcome->fate, BL_CANCELLED);
        CHECK_INT(outcome->end - jobs->begin, 200 * BL_SECOND);
    }
}

TEST(the_recorded_schedule_shows_them_cancelled_and_they_offer_no_load)
{
    replay(BL_CHOICES("policy", "recorded"));
    const bl_schedule *schedule = &comparison.runs[0].schedule;
    CHECK(schedule->outcomes[1].fate == BL_CANCELLED &&
          schedule->outcomes[1].end == 30 * BL_SECOND);
    CHECK_INT(schedule->peak_cores, 4);
    CHECK_INT(schedule->longest_queue, 3);
    CHECK_NEAR(comparison.experiment.offered_load, (4000.0 + 50 + 50) / (4 * 200), 1e-12);
}
