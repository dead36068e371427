#include "app/prepare/input.h"
#include "app/questions/compare.h"
#include "app/questions/comparison.h"
#include "app/questions/plots/plots.h"
#include "tests/support/test.h"

/* The sum of `column` times `weight` (1 if NULL) over the rows whose `key` is `text`. */
static double total(const cJSON *tables, const char *table, const char *key, const char *text,
                    const char *column, const char *weight)
{
    double sum = 0;
    const cJSON *rows = bl_json_at(tables, table), *row;
    cJSON_ArrayForEach (row, rows) {
        double term = bl_json_number(row, column) * (weight ? bl_json_number(row, weight) : 1);
        if (strcmp(bl_json_text(row, key), text) == 0 && !isnan(term))
            sum += term;
    }
    return sum;
}

static void check_run(const cJSON *tables, const bl_run *run)
{
    const char *policy = run->policy.text;
    double jobs = total(tables, "heat", "policy", policy, "jobs", NULL);
    double waited = jobs * bl_json_number(run->metrics, "wait.mean");
    double bin = 2 * bl_json_number(bl_json_at(tables, "timeline")->child, "time");
    CHECK_NEAR(jobs, 400, 0);
    CHECK_NEAR(total(tables, "heat", "policy", policy, "wait", "jobs"), waited, 1e-3);
    CHECK_NEAR(total(tables, "timeline", "policy", policy, "queue", NULL) * bin, waited, 1e-3);
    CHECK_NEAR(total(tables, "timeline", "policy", policy, "cores", NULL) * bin / 3600,
               bl_json_number(run->metrics, "usage.cpu_hours"), 1e-3);
    double area = total(tables, "gantt", "policy", policy, "end", "end_core") -
                  total(tables, "gantt", "policy", policy, "end", "first_core") -
                  total(tables, "gantt", "policy", policy, "start", "end_core") +
                  total(tables, "gantt", "policy", policy, "start", "first_core");
    if (total(tables, "gantt_window.policies", "policy", policy, "omitted_boxes", NULL) == 0)
        CHECK_NEAR(area / 3600, bl_json_number(run->metrics, "usage.cpu_hours"), 1e-3);
    else
        CHECK(area > 0 && area / 3600 < bl_json_number(run->metrics, "usage.cpu_hours"));
}

TEST(the_tables_add_up_to_the_figures_of_the_runs)
{
    bl_scenario scenario = {0};
    bl_workload log = {0};
    bl_comparison comparison;
    CHECK_OK(bl_scenario_set(&scenario, "first", "400", &test_error));
    CHECK_OK(bl_scenario_set(&scenario, "policy", "fcfs", &test_error));
    CHECK_OK(bl_scenario_set(&scenario, "policy", "easy", &test_error));
    CHECK_OK(bl_input_load(&scenario, &log, &test_error));
    CHECK_OK(bl_compare(&comparison, &scenario, &log, NULL, &test_error));
    bl_subject subject = bl_subject_of(&comparison.experiment);
    cJSON *tables = bl_plot_comparison(&subject, comparison.runs, 2, "0s", "100d", &test_error);
    CHECK_OK(tables);
    check_run(tables, &comparison.runs[0]);
    check_run(tables, &comparison.runs[1]);
    CHECK_NEAR(total(tables, "estimates", "policy", "", "jobs", NULL), 400, 0);
    CHECK_NEAR(total(tables, "charges", "kind", "queue", "charge", NULL),
               bl_json_number(comparison.runs[0].metrics, "charge.total"), 1e-3);
    CHECK_NEAR(total(tables, "curves", "series", "easy", "sample", NULL), 1 + 2 + 3, 0);
    const cJSON *longest = bl_json_at(tables, "waits")->child->prev;
    CHECK_NEAR(bl_json_number(longest, "wait"),
               bl_json_number(comparison.runs[1].metrics, "wait.max"), 0);
    CHECK_NEAR(bl_json_number(longest, "share"), 1, 0);
    cJSON_Delete(tables);
    CHECK_FAILS(bl_plot_comparison(&subject, comparison.runs, 2, "2d", "1d", &test_error),
                "no job runs");
    bl_comparison_free(&comparison);
    bl_workload_free(&log);
    bl_scenario_free(&scenario);
}

TEST(a_log_has_only_the_tables_whose_data_exist)
{
    bl_job job = {.cores = 3, .runtime = BL_HOUR, .limit = BL_HOUR};
    bl_workload log = {.jobs = {&job, 1, 1}};

    const struct {
        size_t jobs;
        bl_time wait;
        int tables;
    } cases[] = {{0, 0, 0}, {1, -1, 2}, {1, 0, 5}};

    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        job.wait = cases[i].wait;
        cJSON *tables = bl_plot_log(&log, (bl_range){0, cases[i].jobs}, NULL, &test_error);
        CHECK_OK(tables);
        CHECK_INT(cJSON_GetArraySize(tables), cases[i].tables);
        CHECK_NEAR(total(tables, "sizes", "size", "3-4", "share", NULL), 2 * (double)cases[i].jobs,
                   0);
        cJSON_Delete(tables);
    }
}
