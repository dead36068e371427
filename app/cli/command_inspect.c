#include "app/cli/report.h"
#include "app/questions/inspection.h"
#include "app/questions/inventory.h"
#include "app/questions/plots/plots.h"

static bool report_log(const cli_call *call, const bl_workload *log, const cJSON *result,
                       bl_error *error)
{
    if (!cli_wants_report(call))
        return true;
    bl_options options = bl_scenario_options(&call->scenario);
    bl_range window;
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Plotting");
    cJSON *plots = bl_select_window(log, &options, &window, error)
                       ? bl_plot_log(log, window, options.timezone, error)
                       : NULL;
    cli_progress_end(&bar);
    bool ok = plots && cli_report(call, bl_inspection_page, result, plots, error);
    cJSON_Delete(plots);
    return ok;
}

static cli_status inspect_machine(cli_call *call, bl_error *error)
{
    if (cli_wants_report(call))
        return cli_misuse(error, "a page or figures need a LOG");
    cJSON *result = bl_inventory(&call->scenario, error);
    bool ok = result && cli_show(call, &bl_inventory_renderer, result, error);
    cJSON_Delete(result);
    return cli_status_of(ok);
}

static cli_status inspect(cli_call *call, bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    if (!options.log && !options.generator)
        return options.machine || options.site
                   ? inspect_machine(call, error)
                   : cli_misuse(error, "name a LOG to inspect, or a --machine");
    bl_workload log;
    if (!cli_check_outputs(call, error) || !cli_load_log(call, &log, error))
        return CLI_FAILED;
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Summing up");
    cJSON *result = bl_inspect(&call->scenario, &log, error);
    cli_progress_end(&bar);
    bool ok = result && report_log(call, &log, result, error) &&
              cli_show(call, &bl_inspection_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

const cli_command cli_inspect = {
    .name = "inspect",
    .operands = "LOG...",
    .summary = "Show what a log holds, and what was dropped and why",
    .description =
        "It needs no machine and simulates nothing. With a --machine and no log, it shows the "
        "machine as it was understood, with the names that --machine-set takes.",
    .examples = BL_CHOICES("inspect log.swf.gz", "inspect log.swf.gz --by queue --format csv",
                           "inspect --machine slurm.conf"),
    .groups = BL_OPTIONS_LOG | BL_OPTIONS_SEED | BL_OPTIONS_MACHINE | BL_OPTIONS_CHARGING |
              BL_OPTIONS_BY | BL_OPTIONS_FORMAT | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("input-format", "timezone", "columns", "first", "from", "until", "procs",
                           "machine-set", "by"),
    .operands_are_logs = true,
    .run = inspect,
};
