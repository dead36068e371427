#include "app/cli/terminal.h"
#include "app/prepare/site_files.h"
#include "app/questions/explain/explanation.h"

typedef struct explain_config {
    const char *job;
} explain_config;

static cli_status explain(cli_call *call, bl_error *error)
{
    const explain_config *config = call->config;
    if (!config->job)
        return cli_misuse(error, "name the job with --job ID");
    if (bl_scenario_count(&call->scenario, "policy") > 1)
        return cli_misuse(error, "explain takes one --policy");
    bl_workload log = {0};
    cJSON *result = NULL;
    if (cli_load_log(call, &log, error) && bl_default_to_site_policy(&call->scenario, error)) {
        cli_progress bar;
        result = bl_explain(&call->scenario, &log, config->job,
                            cli_progress_begin(&bar, "Simulating"), error);
        cli_progress_end(&bar);
    }
    bool ok = result && cli_show(call, &bl_explanation_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

static const cli_option options[] = {
    {{BL_PARAM(explain_config, job, "job", TEXT, NULL, "the job's id, as the log has it")},
     .placeholder = "ID"},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_explain_job = {
    .name = "explain",
    .operands = "[LOG...] --job ID",
    .summary = "Show what held one job back in a replay",
    .description = "The policy is slurm if --machine is a slurm.conf, and otherwise easy.",
    .examples = BL_CHOICES("explain log.swf.gz --job 4711",
                           "explain sacct.txt --machine slurm.conf --job 4711_3"),
    .groups = CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY,
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(explain_config),
    .run = explain,
};
