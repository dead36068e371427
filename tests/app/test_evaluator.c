#include <stdio.h>

#include "app/prepare/input.h"
#include "app/questions/compare.h"
#include "app/questions/evaluator/evaluator.h"
#include "tests/support/test.h"

/* `settings` are names and values in turn. */
static bl_scenario scenario_of(const char *const *settings)
{
    bl_scenario scenario = {0};
    for (; *settings; settings += 2)
        CHECK_OK(bl_scenario_set(&scenario, settings[0], settings[1], &test_error));
    return scenario;
}

#define SCENARIO(...) scenario_of(BL_CHOICES(__VA_ARGS__))
#define LUBLIN "generator", "lublin:jobs=300", "load", "0.9"

static void free_all(bl_scenario *scenarios, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bl_scenario_free(&scenarios[i]);
}

static double mean_wait_alone(const bl_scenario *scenario)
{
    bl_workload log;
    bl_comparison comparison;
    CHECK_OK(bl_input_load(scenario, &log, &test_error));
    CHECK_OK(bl_compare(&comparison, scenario, &log, NULL, &test_error));
    double wait = bl_json_number(comparison.runs[0].metrics, "wait.mean");
    bl_comparison_free(&comparison);
    bl_workload_free(&log);
    return wait;
}

static void watch_progress(void *latest, double fraction)
{
    *(double *)latest = fraction;
}

TEST(evaluations_equal_lone_runs_on_any_number_of_threads)
{
    bl_scenario scenarios[] = {
        SCENARIO(LUBLIN, "policy", "easy"),
        SCENARIO(LUBLIN, "policy", "easy", "seed", "2"),
        SCENARIO(LUBLIN, "policy", "fcfs"),
        SCENARIO(LUBLIN, "policy", "easy", "first", "100"),
        SCENARIO(LUBLIN, "policy", "cons", "seed", "2"),
        SCENARIO(LUBLIN, "policy", "easy", "procs", "64"),
        SCENARIO(LUBLIN, "policy", "easy", "machine", "blue-horizon"),
        SCENARIO("generator", "lublin:jobs=300", "policy", "easy", "arrival-scale", "0.5"),
    };
    for (size_t threads = 1; threads <= 4; threads += 3) {
        double progress = 0;
        bl_evaluator evaluator = {threads, BL_CHOICES("wait.mean"),
                                  .progress = &(bl_progress){watch_progress, &progress}};
        bl_evaluation found[BL_COUNT(scenarios)];
        CHECK_OK(bl_evaluate(&evaluator, scenarios, BL_COUNT(scenarios), found, &test_error));
        for (size_t i = 0; i < BL_COUNT(scenarios); i++)
            CHECK_NEAR(bl_json_number(found[i].metrics, "wait.mean"),
                       mean_wait_alone(&scenarios[i]), 0);
        CHECK(!bl_json_at(found[0].metrics, "turnaround"));
        CHECK_INT(evaluator.logs.list.count, 2);
        CHECK_NEAR(progress, 1, 1e-9);
        bl_evaluator_free(&evaluator);
    }
    free_all(scenarios, BL_COUNT(scenarios));
}

TEST(a_scenario_is_run_once_however_it_is_asked_for)
{
    bl_scenario scenarios[] = {
        SCENARIO(LUBLIN, "policy", "easy"),
        SCENARIO("policy", "easy", "seed", "1", LUBLIN, "threads", "7"),
        SCENARIO(LUBLIN, "policy", "fcfs"),
    };
    bl_evaluator evaluator = {.wanted = BL_CHOICES("wait.mean")};
    bl_evaluation first[2], second[3];
    CHECK_OK(bl_evaluate(&evaluator, scenarios, 2, first, &test_error));
    CHECK_OK(bl_evaluate(&evaluator, scenarios, 3, second, &test_error));
    CHECK_INT(evaluator.finished, 2);
    CHECK(first[0].metrics == first[1].metrics && first[0].metrics == second[1].metrics);
    CHECK(bl_json_number(second[2].metrics, "wait.mean") >
          bl_json_number(second[0].metrics, "wait.mean"));
    bl_evaluator_free(&evaluator);
    free_all(scenarios, BL_COUNT(scenarios));
}

TEST(a_lent_log_is_not_read_again_and_a_failure_spoils_no_other_scenario)
{
    const char *path = test_file("jobs.csv", "job_id,submit,runtime,cores\na,0,10,2\nb,0,10,4\n");
    bl_scenario scenarios[] = {
        SCENARIO("log", path, "policy", "easy", "procs", "2"),
        SCENARIO("log", path, "policy", "easy"),
        SCENARIO("log", path, "policy", "easy", "procs", "4", "timezone", "UTC"),
    };
    bl_workload log;
    CHECK_OK(bl_input_load(&scenarios[0], &log, &test_error));
    CHECK_INT(remove(path), 0);
    bl_evaluator evaluator = {.wanted = BL_CHOICES("wait.mean")};
    bl_evaluation found[BL_COUNT(scenarios)];
    CHECK_OK(bl_logs_lend(&evaluator.logs, &scenarios[0], &log, &test_error));
    CHECK_OK(bl_evaluate(&evaluator, scenarios, BL_COUNT(scenarios), found, &test_error));
    CHECK_OK(bl_failure_check(&found[0].failure, &test_error));
    CHECK_INT(found[0].rejected, 1);
    CHECK_FAILS(bl_failure_check(&found[1].failure, &test_error), "give --procs");
    CHECK_FAILS(bl_failure_check(&found[2].failure, &test_error), "jobs.csv");
    bl_evaluator_free(&evaluator);
    bl_workload_free(&log);
    free_all(scenarios, BL_COUNT(scenarios));
}

TEST(the_first_failing_policy_is_reported_on_any_number_of_threads)
{
    for (const char *const *threads = BL_CHOICES("1", "3"); *threads; threads++) {
        bl_scenario scenario =
            SCENARIO("generator", "lublin:jobs=50", "threads", *threads, "policy", "slurm",
                     "policy", "plugin:path=/no/first.so", "policy", "plugin:path=/no/second.so");
        bl_workload log;
        bl_comparison comparison;
        CHECK_OK(bl_input_load(&scenario, &log, &test_error));
        CHECK_FAILS(bl_compare(&comparison, &scenario, &log, NULL, &test_error), "first.so");
        bl_comparison_free(&comparison);
        bl_workload_free(&log);
        bl_scenario_free(&scenario);
    }
}
