#include "app/cli/terminal.h"
#include "app/study/input.h"
#include "app/study/inspection.h"

static cli_status inspect(cli_call *call, bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    if (!options.log && !options.generator)
        return cli_misuse(error, "name a LOG to inspect");
    bl_workload log;
    if (!bl_input_load(&call->scenario, &log, error))
        return CLI_FAILED;
    cJSON *result = bl_inspect(&call->scenario, &log, error);
    bool ok = result && cli_show(call, &bl_inspection_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

const cli_command cli_inspect = {
    .name = "inspect",
    .operands = "LOG...",
    .summary = "Show what a log holds, and what was dropped and why",
    .description = "It needs no machine and simulates nothing.",
    .examples = BL_CHOICES("inspect log.swf.gz", "inspect log.swf.gz --by queue --format csv"),
    .groups = BL_OPTIONS_LOG | BL_OPTIONS_SEED | BL_OPTIONS_MACHINE | BL_OPTIONS_CHARGING |
              BL_OPTIONS_BY | BL_OPTIONS_FORMAT,
    .operands_are_logs = true,
    .run = inspect,
};
