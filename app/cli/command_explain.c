#include "app/cli/terminal.h"
#include "app/prepare/site/site_files.h"
#include "app/questions/explain/explanation.h"

typedef struct explain_config {
    const char *job, *change;
    int64_t sample;
} explain_config;

/* Every --if as one list, which the caller frees. NULL if memory runs out. */
static char *join_changes(const cli_call *call, bl_error *error)
{
    char *list = bl_strdup(cli_repeated(call, "if", 0), error);
    const char *more;
    for (size_t i = 1; list && (more = cli_repeated(call, "if", i)); i++) {
        char *longer = bl_format(error, "%s,%s", list, more);
        free(list);
        list = longer;
    }
    return list;
}

static cli_status answer(cli_call *call, const bl_amendment *amendment, bl_error *error)
{
    const explain_config *config = call->config;
    bl_explain_question question = {config->job, amendment, (size_t)config->sample};
    bl_workload log = {0};
    cJSON *result = NULL;
    if (cli_load_log(call, &log, error) && bl_default_to_site_policy(&call->scenario, error)) {
        cli_progress bar;
        result = bl_explain(&call->scenario, &log, &question,
                            cli_progress_begin(&bar, "Simulating"), error);
        cli_progress_end(&bar);
    }
    bool ok = result && cli_show(call, &bl_explanation_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

static cli_status explain(cli_call *call, bl_error *error)
{
    const explain_config *config = call->config;
    if (!config->job && !config->change)
        return cli_misuse(error, "name the job with --job ID, or a change with --if queue=NAME");
    if (config->job && cli_repeated(call, "sample", 0))
        return cli_misuse(error, "--sample is for a whole log; leave out --job or --sample");
    if (bl_scenario_count(&call->scenario, "policy") > 1)
        return cli_misuse(error, "explain takes one --policy");
    if (!config->change)
        return answer(call, NULL, error);
    char *list = join_changes(call, error);
    if (!list)
        return CLI_FAILED;
    bl_amendment amendment;
    cli_status status = CLI_BAD_USAGE;
    if (!bl_amendment_parse(&amendment, list, error))
        bl_error_prefix(error, "--if");
    else if (amendment.runtime && !config->job)
        bl_error_set(error, "--if runtime= is about one job; name it with --job ID");
    else
        status = answer(call, &amendment, error);
    free(list);
    return status;
}

static const cli_option options[] = {
    {{BL_PARAM(explain_config, job, "job", TEXT, NULL, "the job's id, as the log has it")},
     .placeholder = "ID"},
    {{BL_PARAM(explain_config, change, "if", TEXT, NULL,
               "replay with the job's queue=, qos=, limit=, cores= or runtime= changed")},
     "CHANGE",
     .repeatable = true},
    {{BL_PARAM(explain_config, sample, "sample", INTEGER, "100",
               "with --if and no --job, the jobs to try from each queue; each takes a replay"),
      .min = 1, .max = 1e6},
     .placeholder = "N"},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_explain_job = {
    .name = "explain",
    .operands = "[LOG...] [--job ID] [--if CHANGE]",
    .summary = "Show what held a job back, and what another request would have got",
    .description =
        "With --if it replays again with that one job changed, and compares the wait, "
        "charge and value. "
        "With no --job it does so for a sample from each queue. The policy is slurm with "
        "--site or a slurm.conf, and otherwise easy.",
    .examples = BL_CHOICES("explain log.swf.gz --job 4711",
                           "explain sacct.txt --machine slurm.conf --job 4711_3",
                           "explain log.swf.gz --policy prio --job 4711 --if queue=high",
                           "explain log.swf.gz --policy prio --if queue=normal"),
    .groups = CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY,
    .featured = BL_CHOICES("from", "until", "procs", "warm-start", "utility", "charging"),
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(explain_config),
    .run = explain,
};
