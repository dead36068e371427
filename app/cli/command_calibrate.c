#include "app/cli/report.h"
#include "app/prepare/input.h"
#include "app/prepare/recorded.h"
#include "app/questions/calibrate/calibration.h"
#include "app/questions/calibrate/rules.h"
#include "app/report/calibration.h"

#define PARAM(...) BL_PARAM(bl_calibration_question, __VA_ARGS__)

static const cli_option options[] = {
    {{PARAM(folder, "output", TEXT, NULL,
            "the folder for scenario.json and the files that it names")},
     "DIR",
     'o',
     false},
    {{PARAM(runs, "runs", INTEGER, NULL,
            "about how many replays the search may make (default: 120 to 240)"),
      .min = 1, .max = 100000},
     .placeholder = "N"},
    CLI_END_OF_OPTIONS,
};

/* A folder that cannot be written should not cost a whole search, and none of its files may be an
 * input. The report may go in it. */
static bool check_folder(const cli_call *call, const char *folder, bl_error *error)
{
    static const char *const names[] = {BL_SCENARIO_FILE, BL_NODES_FILE, BL_SIZES_FILE,
                                        BL_OUTAGES_FILE};
    bool ok = !folder || bl_make_folders(folder, error);
    for (size_t i = 0; ok && folder && i < BL_COUNT(names); i++) {
        char *path = bl_format(error, "%s/%s", folder, names[i]);
        bl_output trial = {0};
        ok = path && cli_open_output(call, path, &trial, error);
        bl_output_discard(&trial);
        free(path);
    }
    return ok;
}

static bool load_log(const cli_call *call, bl_workload *log, bl_error *error)
{
    cli_progress bar;
    bool ok =
        bl_input_load_with_hosts(&call->scenario, log, cli_progress_begin(&bar, "Reading"), error);
    cli_progress_end(&bar);
    return ok && bl_require_waits(log->jobs.items, log->jobs.count, "calibrate", error);
}

static cli_status calibrate(cli_call *call, bl_error *error)
{
    if (bl_scenario_count(&call->scenario, "log") == 0)
        return cli_misuse(error, "name a log with recorded start times, such as a dump of sacct");
    if (!bl_calibration_check(&call->scenario, error))
        return CLI_BAD_USAGE;
    const bl_calibration_question *question = call->config;
    bl_workload log = {0};
    cJSON *result = NULL;
    if (load_log(call, &log, error) && check_folder(call, question->folder, error) &&
        cli_check_outputs(call, error)) {
        cli_progress bar;
        result = bl_calibrate(question, &call->scenario, &log,
                              cli_progress_begin(&bar, "Calibrating"), error);
        cli_progress_end(&bar);
    }
    bool ok = result && cli_report(call, bl_calibration_page, result, NULL, error) &&
              cli_show(call, &bl_calibration_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

const cli_command cli_calibrate = {
    .name = "calibrate",
    .operands = "LOG...",
    .summary = "Work out a site's rules from its log, as a scenario to build on",
    .description = "It reads outages, caps and holds off the log, fits the queue's order, and "
                   "scores the result on time that it has not seen. "
                   "What --site, --machine, --policy or any other option gives is taken as known.",
    .examples = BL_CHOICES("calibrate sacct.txt -o ours --report ours/fit.html",
                           "calibrate sacct.txt --site exports -o ours"),
    .groups = (CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY) | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("timezone", "from", "until", "procs", "seed", "threads"),
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(bl_calibration_question),
    .run = calibrate,
};
