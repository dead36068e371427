#include "app/cli/report.h"
#include "app/questions/validation.h"
#include "app/report/validation.h"

static cli_status validate(cli_call *call, bl_error *error)
{
    if (bl_scenario_count(&call->scenario, "log") == 0)
        return cli_misuse(error, "name a log with recorded start times, such as a dump of sacct");
    bl_workload log = {0};
    if (!cli_check_outputs(call, error) || !cli_load_log(call, &log, error))
        return CLI_FAILED;
    cli_progress bar;
    bl_comparison comparison;
    bool ok = bl_validate(&comparison, &call->scenario, &log,
                          cli_progress_begin(&bar, "Simulating"), error);
    cli_progress_end(&bar);
    ok = ok && cli_report_comparison(call, bl_validation_page, &comparison, error) &&
         cli_show(call, &bl_validation_renderer, comparison.result, error);
    bl_comparison_free(&comparison);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

const cli_command cli_validate = {
    .name = "validate",
    .operands = "LOG...",
    .summary = "Set simulated waits against those that a log recorded",
    .description = "The policy is slurm with --site or a slurm.conf, and otherwise easy. With "
                   "--from the window starts warm, unless you write --warm-start=no.",
    .examples = BL_CHOICES("validate sacct.txt --machine slurm.conf",
                           "validate log.swf.gz --from 30d --until 120d --policy cons"),
    .groups = (CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY) | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("timezone", "from", "until", "procs", "shares", "qos", "limit",
                           "warm-start", "outages", "figures"),
    .operands_are_logs = true,
    .run = validate,
};
