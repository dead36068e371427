#include "app/questions/statement.h"
#include "tests/support/test.h"

TEST(a_statement_totals_unreplayed_jobs_and_shows_them_apart)
{
    bl_workload log = {.format = "csv"};
    bl_scenario scenario = {0};
    bl_job finished = {.cores = 2, .runtime = BL_HOUR};
    bl_job running = {.submit = BL_DAY, .eligible = BL_DAY, .cores = 5, .runtime = 2 * BL_HOUR};
    CHECK_OK(bl_vec_push(&log.jobs, finished, &test_error));
    CHECK_OK(bl_vec_push(&log.unreplayed, running, &test_error));

    cJSON *result = bl_statement(&scenario, &log, &test_error);
    CHECK_OK(result);
    CHECK_NEAR(bl_json_number(result, "charge.total"), 12, 0);
    CHECK_NEAR(bl_json_number(result, "charge.parts.unreplayed.total"), 10, 0);
    cJSON_Delete(result);

    CHECK_OK(bl_scenario_set(&scenario, "until", "1h", &test_error));
    result = bl_statement(&scenario, &log, &test_error);
    CHECK_OK(result);
    CHECK_NEAR(bl_json_number(result, "charge.total"), 2, 0);
    cJSON_Delete(result);
    bl_scenario_free(&scenario);
    bl_workload_free(&log);
}
