/* Machines, charging schemes, prices, applications, scenarios and studies. */
#include "app/questions/sweep/study.h"
#include "tests/fuzz/harness.h"

static void replay_under(fuzz_input *input, const bl_scenario *scenario)
{
    if (bl_scenario_override(&input->scenario, scenario, &(bl_error){0}))
        fuzz_replay(input);
}

static void read_scenario(fuzz_input *input)
{
    bl_scenario scenario = {0};
    if (bl_scenario_read(&scenario, FUZZ_FILE, &(bl_error){0}))
        replay_under(input, &scenario);
    bl_scenario_free(&scenario);
}

static void read_study(fuzz_input *input)
{
    bl_error error;
    bl_study study = {0};
    bl_scenario last = {0};
    if (bl_study_read(&study, FUZZ_FILE, NULL, &error) &&
        bl_study_scenario(&study, bl_study_runs(&study) - 1, &last, &error)) {
        bl_study_baseline(&study, study.cells - 1);
        replay_under(input, &last);
    }
    bl_scenario_free(&last);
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
