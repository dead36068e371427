/* Machines, charging schemes, prices, applications, scenarios and studies. */
#include "app/study/sweep/study.h"
#include "tests/fuzz/harness.h"

static void read_scenario(fuzz_input *input)
{
    bl_error error;
    bl_scenario scenario = {0};
    if (bl_scenario_read(&scenario, FUZZ_FILE, &error) &&
        bl_scenario_override(&input->scenario, &scenario, &error)) {
        cJSON *result = cJSON_CreateObject();
        bl_scenario_to_json(&input->scenario, ~0U, result);
        cJSON_Delete(result);
    }
    bl_scenario_free(&scenario);
}

static void read_study(fuzz_input *input)
{
    (void)input;
    bl_study study = {0};
    if (bl_study_read(&study, FUZZ_FILE, &(bl_error){0}))
        bl_study_baseline(&study, study.cells - 1);
    bl_study_free(&study);
}

const fuzz_parser fuzz_parsers[] = {
    {"machine " FUZZ_FILE, NULL},
    {"charging " FUZZ_FILE, NULL},
    {"charging cloud:prices=" FUZZ_FILE, NULL},
    {"apps " FUZZ_FILE "\nmachine ./cluster.conf\ninterference contention", NULL},
    {"", read_scenario},
    {"", read_study},
    {0},
};
