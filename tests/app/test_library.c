/* The public interface, used as a program would. The sanitizers watch for leaks and races. */
#include <math.h>
#include <pthread.h>

#include "batchlab.h"
#include "tests/support/test.h"

static batchlab_scenario *scenario_of(const char *const *settings)
{
    batchlab_scenario *scenario = batchlab_scenario_new(&test_error);
    for (; *settings; settings += 2)
        CHECK_OK(batchlab_scenario_set(scenario, settings[0], settings[1], &test_error));
    return scenario;
}

typedef struct task {
    batchlab_scenario *scenario;
    const batchlab_workload *workload;
    batchlab_result *result;
} task;

static void *run_task(void *argument)
{
    task *mine = argument;
    bl_error error;
    mine->result = batchlab_run(mine->scenario, mine->workload, &error);
    return NULL;
}

TEST(two_threads_share_a_workload_and_get_the_same_result)
{
    batchlab_scenario *scenario =
        scenario_of(BL_CHOICES("generator", "mixed:jobs=600", "machine", "mixed", "interference",
                               "contention", "charging", "nersc", "policy", "ga", "policy", "slurm",
                               "policy", "score:formula=wait*size", "load", "2"));
    batchlab_workload *workload = batchlab_workload_load(scenario, &test_error);
    CHECK_OK(workload);
    task tasks[2] = {{scenario, workload, NULL}, {scenario, workload, NULL}};
    pthread_t other;
    CHECK_INT(pthread_create(&other, NULL, run_task, &tasks[1]), 0);
    run_task(&tasks[0]);
    pthread_join(other, NULL);
    CHECK(tasks[0].result && tasks[1].result);
    CHECK_TEXT(batchlab_result_json(tasks[0].result), batchlab_result_json(tasks[1].result));
    CHECK_INT(batchlab_result_runs(tasks[0].result), 3);
    batchlab_result_free(tasks[0].result);
    batchlab_result_free(tasks[1].result);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
}

TEST(every_stage_can_fail_with_a_message_and_leave_nothing_behind)
{
    const char *log =
        test_file("log.swf", "; MaxProcs: 2\n1 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1\n");
    const char *junk = test_file("junk", "job_id,turnaround,value\n7,x\n");
    const char *const *const cases[] = {
        BL_CHOICES("log", junk),
        BL_CHOICES("log", log, "log", "absent.swf"),
        BL_CHOICES("log", log, "machine", junk),
        BL_CHOICES("log", log, "outages", junk),
        BL_CHOICES("log", log, "grants", junk),
        BL_CHOICES("log", log, "requests", junk),
        BL_CHOICES("log", log, "shares", junk, "policy", "slurm"),
        BL_CHOICES("log", log, "machine", "mixed", "apps", junk, "interference", "contention"),
        BL_CHOICES("log", log, "machine", "mixed", "machine-set", "nodes.x.count=1"),
        BL_CHOICES("log", log, "utility", "file:path=absent.csv"),
        BL_CHOICES("log", log, "policy", "easy", "policy", "score:formula=0/wait"),
        BL_CHOICES("log", log, "policy", "plugin:path=absent.so"),
        BL_CHOICES("log", log, "resample", "users"),
        BL_CHOICES("log", log, "warmup", "1d"),
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        batchlab_scenario *scenario = scenario_of(cases[i]);
        CHECK_FAILS(batchlab_scenario_set(scenario, "polcy", "easy", &test_error), "did you mean");
        CHECK_FAILS(batchlab_scenario_read(scenario, junk, &test_error), "junk");
        test_error.message[0] = '\0';
        batchlab_workload *workload = batchlab_workload_load(scenario, &test_error);
        CHECK_THAT(!(workload && batchlab_run(scenario, workload, &test_error)) &&
                       *test_error.message,
                   "case %zu", i);
        batchlab_workload_free(workload);
        batchlab_scenario_free(scenario);
    }
}

TEST(stepping_reports_arrivals_and_ends_and_refuses_a_stale_job)
{
    const char *log =
        test_file("log.csv", "job_id,submit,runtime,cores\na,0,10,2\nb,5,10,2\nwide,6,1,9\n");
    batchlab_scenario *scenario = scenario_of(BL_CHOICES("log", log, "procs", "2", "check", "yes"));
    batchlab_workload *workload = batchlab_workload_load(scenario, &test_error);
    for (int cheats = 0; cheats < 2; cheats++) {
        batchlab_simulation *simulation =
            batchlab_simulation_new(scenario, workload, "mine", &test_error);
        const batchlab_step *step = batchlab_simulation_step(simulation, &test_error);
        bl_request first = *step->arrived[0];
        CHECK(bl_view_try_start(step->view, &first));
        CHECK_FAILS(batchlab_simulation_result(simulation, &test_error), "not over");
        while (step->ended_count == 0)
            step = batchlab_simulation_step(simulation, &test_error);
        CHECK(step->now == 10 * BL_SECOND && step->ended[0] == 0 && step->free_cores == 2);
        bl_view_start(step->view, cheats ? &first : bl_view_waiting(step->view));
        while (step && !step->is_over)
            step = batchlab_simulation_step(simulation, &test_error);
        batchlab_result *result = step ? batchlab_simulation_result(simulation, &test_error) : NULL;
        batchlab_simulation_free(simulation);
        batchlab_job row = {.size = sizeof row};
        if (cheats) {
            CHECK_FAILS(result, "policy mine, at time 10 s: job a is not waiting or running");
            continue;
        }
        CHECK(batchlab_result_job(result, 0, 1, &row) && row.wait == 5 && strcmp(row.id, "b") == 0);
        CHECK(batchlab_result_job(result, 0, 2, &row) && isnan(row.start) &&
              !batchlab_result_job(result, 0, 3, &row));
        CHECK_NEAR(batchlab_result_figure(result, 0, "wait.mean"), 2.5, 0);
        batchlab_result_free(result);
    }
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
}

TEST(a_program_can_set_limits_and_sees_cancelled_jobs)
{
    const char *log = test_file("jobs.csv", "job_id,submit,runtime,cores,user,cancel\n"
                                            "a,0,100,1,ann,\nb,0,100,1,ann,30\nc,0,100,1,ann,\n");
    batchlab_scenario *scenario =
        scenario_of(BL_CHOICES("log", log, "procs", "8", "limit", "per=user,jobs=1"));
    batchlab_workload *workload = batchlab_workload_load(scenario, &test_error);
    CHECK_OK(workload);
    batchlab_result *result = batchlab_run(scenario, workload, &test_error);
    CHECK_OK(result);
    batchlab_job row = {.size = sizeof row};
    CHECK(batchlab_result_job(result, 0, 1, &row));
    CHECK_TEXT(row.state, "cancelled");
    CHECK(isnan(row.start) && isnan(row.wait));
    CHECK(batchlab_result_job(result, 0, 2, &row));
    CHECK_NEAR(row.start, 100, 0);
    batchlab_result_free(result);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
}
