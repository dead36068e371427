#include "app/cli/terminal.h"
#include "app/prepare/site/machine_charging.h"
#include "app/questions/quote.h"
#include "app/questions/statement.h"
#include "app/report/charges.h"
#include "base/asset.h"
#include "models/charging/charging.h"

typedef struct charge_config {
    bl_quote_request job;
    bool print_scheme;
} charge_config;

static cli_status print_scheme(const bl_scenario *scenario, bl_error *error)
{
    bl_site site;
    bl_scenario chosen = {0};
    bl_spec spec = {0};
    bool ok = bl_site_init(&site, scenario, &(bl_workload){0}, error) &&
              bl_choose_charging(&chosen, scenario, &site, error) &&
              bl_charging_parse(&spec, bl_scenario_options(&chosen).charging, error);
    const char *preset = ok ? ((const bl_charging_model *)spec.component)->preset : NULL;
    bl_spec_free(&spec);
    bl_scenario_free(&chosen);
    bl_site_free(&site);
    if (!ok)
        return CLI_FAILED;
    if (!preset)
        return cli_misuse(error, "--print-scheme needs --charging gadi, nersc or cloud");
    fputs(bl_asset(preset), stdout);
    return CLI_DONE;
}

static cli_status charge_job(const cli_call *call, const bl_quote_request *job, bl_error *error)
{
    if (!job->cores || !cli_repeated(call, "walltime", 0))
        return cli_misuse(error, "name a LOG, or describe one job with --cores and --walltime");
    if (job->memory > 0 && job->memory < BL_MIB)
        return cli_misuse(error, "--memory: that is under 1 MiB; give a unit, as in 16G");
    if (job->nodes > job->cores)
        return cli_misuse(error, "--nodes exceeds --cores, which is the total for the job");
    cJSON *result = bl_quote(&call->scenario, job, error);
    bool ok = result && cli_show(call, &bl_quote_renderer, result, error);
    cJSON_Delete(result);
    return cli_status_of(ok);
}

static cli_status charge_log(const cli_call *call, bl_error *error)
{
    bl_workload log;
    if (!cli_load_log(call, &log, error))
        return CLI_FAILED;
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Pricing");
    cJSON *result = bl_statement(&call->scenario, &log, error);
    cli_progress_end(&bar);
    bl_workload_free(&log);
    bool ok = result && cli_show(call, &bl_statement_renderer, result, error);
    cJSON_Delete(result);
    return cli_status_of(ok);
}

static cli_status charge(cli_call *call, bl_error *error)
{
    const charge_config *config = call->config;
    bl_options options = bl_scenario_options(&call->scenario);
    if (config->print_scheme)
        return print_scheme(&call->scenario, error);
    if (!options.log && !options.generator)
        return charge_job(call, &config->job, error);
    if (call->values.count > 0)
        return cli_misuse(error, "--%s describes one job; give it or a LOG, not both",
                          call->values.items[0].option->param.name);
    return charge_log(call, error);
}

#define PARAM(...) BL_PARAM(charge_config, __VA_ARGS__)

static const cli_option options[] = {
    {{PARAM(job.queue, "queue", TEXT, NULL, "one job's queue")}, .placeholder = "NAME"},
    {{PARAM(job.cores, "cores", INTEGER, NULL, "its cores, in all"), .min = 1, .max = BL_CORES_MAX},
     .placeholder = "N"},
    {{PARAM(job.memory, "memory", SIZE, NULL, "the memory that it requests, in all")},
     .placeholder = "SIZE"},
    {{PARAM(job.gpus, "gpus", INTEGER, NULL, "its GPUs, in all"), .max = BL_CORES_MAX},
     .placeholder = "N"},
    {{PARAM(job.gpu_type, "gpu-type", TEXT, NULL, "their type, such as a100 or 1g.5gb")},
     .placeholder = "TYPE"},
    {{PARAM(job.nodes, "nodes", INTEGER, NULL, "its nodes (default: as few as hold it)"), .min = 1,
      .max = BL_NODES_MAX},
     .placeholder = "N"},
    {{PARAM(job.walltime, "walltime", DURATION, NULL, "the time that it uses"), .max = 1e9},
     .placeholder = "TIME"},
    {{PARAM(print_scheme, "print-scheme", FLAG, NULL,
            "print the built-in prices of --charging as JSON, for editing")},
     .placeholder = NULL},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_charge = {
    .name = "charge",
    .operands = "[LOG...]",
    .summary = "Price one job, or a log by user, account and queue",
    .description = "For one job it shows the arithmetic, what set the price and what would cost "
                   "less. A log is priced as it was recorded, with no simulation.",
    .examples = BL_CHOICES("charge --charging gadi --cores 8 --memory 128G --walltime 5h",
                           "charge log.swf.gz --by user --format csv",
                           "charge --charging gadi --print-scheme"),
    .groups = BL_STATEMENT_OPTIONS | BL_OPTIONS_FORMAT,
    .featured = BL_CHOICES("from", "until", "charging", "by"),
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(charge_config),
    .run = charge,
};
