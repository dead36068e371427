#include <glib.h>

#include "app/cli/job_array.h"
#include "app/cli/report.h"
#include "app/questions/tune/tuning.h"
#include "app/report/tuning.h"
#include "app/scenario/recorded_policy.h"

typedef struct tune_config {
    const char *minimize, *maximize, *target, *vary, *output;
    bool dry_run;
    bl_tuning_question question;
    cli_sharding sharding;
} tune_config;

#define PARAM(...) BL_PARAM(tune_config, __VA_ARGS__)

static const cli_option options[] = {
    {{PARAM(minimize, "minimize", TEXT, NULL,
            "the metric to make least, such as gpu:wait.p95 (default: bounded_slowdown.mean)")},
     .placeholder = "METRIC"},
    {{PARAM(maximize, "maximize", TEXT, NULL, "or the one to make greatest")},
     .placeholder = "METRIC"},
    {{PARAM(target, "target", TEXT, NULL,
            "what must hold, such as 'wait.max<=7d' or 'wait.max<=1.25*present'")},
     "TARGET",
     .repeatable = true},
    {{PARAM(vary, "vary", TEXT, NULL,
            "an axis: NAME=A..B, A..B:log, A..B:STEP or X,Y,Z (default: Slurm's usual settings)")},
     "AXIS",
     .repeatable = true},
    {{PARAM(question.runs, "runs", INTEGER, "200", "how many settings the search may try"),
      .min = 1, .max = 100000},
     .placeholder = "N"},
    {{PARAM(output, "output", TEXT, NULL, "write the answer's scenario")}, "FILE", 'o', false},
    {{PARAM(question.folder, "folder", TEXT, NULL,
            "keep each replay there, so that an interrupted search goes on where it stopped")},
     .placeholder = "DIR"},
    CLI_SHARDING_OPTIONS(tune_config),
    {{PARAM(dry_run, "dry-run", FLAG, NULL, "with --slurm, only write the scripts")},
     .placeholder = NULL},
    CLI_END_OF_OPTIONS,
};

/* Someone who names no goal at all gets the usual one, with a guard against starving jobs. */
static bool read_goal(const cli_call *call, bl_goal *goal, bl_error *error)
{
    const tune_config *config = call->config;
    const char *named = config->maximize ? config->maximize : config->minimize, *text;
    if ((config->minimize && config->maximize) || cli_repeated(call, "minimize", 1) ||
        cli_repeated(call, "maximize", 1))
        return bl_fail(error, "give one --minimize or --maximize, and other metrics as --target");
    if (!bl_target_parse_metric(&goal->objective, config->maximize ? "maximize" : "minimize",
                                named ? named : bl_metrics[BL_METRIC_SLOWDOWN_MEAN].path, error))
        return false;
    goal->objective.is_upper = !config->maximize;
    while ((text = cli_repeated(call, "target", goal->target_count))) {
        if (goal->target_count == BL_TARGETS_MAX)
            return bl_fail(error, "give at most %d targets", BL_TARGETS_MAX);
        if (!bl_target_parse(&goal->targets[goal->target_count++], text, error))
            return false;
    }
    return named || goal->target_count > 0 ||
           bl_target_parse(&goal->targets[goal->target_count++], "wait.max<=1.25*present", error);
}

static bool read_question(const cli_call *call, bl_shard *shard, bl_error *error)
{
    tune_config *config = call->config;
    const cli_sharding *sharding = &config->sharding;
    const char *text = bl_scenario_value(&call->scenario, "policy", 0);
    if (bl_scenario_count(&call->scenario, "policy") > 1 || (text && bl_is_recorded(text)))
        return bl_fail(error, "give the present policy as the one --policy, and any others as "
                              "--vary policy=A,B");
    if ((sharding->shard || sharding->slurm) && !config->question.folder)
        return bl_fail(error, "shards need a folder to share; give --folder DIR");
    if (sharding->shard && sharding->slurm)
        return bl_fail(error, "--shard and --slurm exclude each other");
    if (config->dry_run && !sharding->slurm)
        return bl_fail(error, "--dry-run goes with --slurm");
    bl_space *space = &config->question.space;
    while ((text = cli_repeated(call, "vary", space->count)))
        if (!bl_space_add(space, text, error))
            return false;
    return read_goal(call, &config->question.goal, error) &&
           cli_parse_shard(sharding, shard, error);
}

static bool write_answer(const bl_scenario *answer, bl_output *output, bl_error *error)
{
    bl_scenario whole = {0};
    char *text = bl_scenario_copy_with_whole_paths(&whole, answer, error)
                     ? bl_scenario_print(&whole, error)
                     : NULL;
    if (text)
        fprintf(output->file, "%s\n", text);
    bool ok = text && bl_output_commit(output, error);
    free(text);
    bl_scenario_free(&whole);
    return ok;
}

/* The file is opened first, so that a bad path does not cost a whole search. */
static bool answer_question(const cli_call *call, bl_tuning *tuning, bl_error *error)
{
    const char *path = ((const tune_config *)call->config)->output;
    bl_output output = {0};
    bl_scenario answer = {0};
    cJSON *result = NULL;
    if (cli_open_output(call, path, &output, error)) {
        cli_progress bar;
        result = bl_tune(tuning, cli_progress_begin(&bar, "Searching"), &answer, error);
        cli_progress_end(&bar);
    }
    bool ok = result && (!path || answer.count == 0 || write_answer(&answer, &output, error)) &&
              cli_report(call, bl_tuning_page, result, NULL, error) &&
              cli_show(call, &bl_tuning_renderer, result, error);
    if (ok && path)
        fprintf(stderr,
                answer.count ? "The answer's scenario is in %s.\n"
                             : "There is no answer, so %s was not written.\n",
                path);
    if (ok && path && answer.count && g_strcmp0(bl_scenario_value(&answer, "log", 0), "-") == 0)
        fputs("The log came from standard input, so it must be named again with it.\n", stderr);
    bl_output_discard(&output);
    bl_scenario_free(&answer);
    cJSON_Delete(result);
    return ok;
}

static bool carry_out(const cli_call *call, bl_tuning *tuning, bl_shard shard, bl_error *error)
{
    const tune_config *config = call->config;
    const char *folder = config->question.folder;
    if (config->sharding.slurm) {
        cli_job_array array = {call,   &config->sharding,
                               folder, bl_search_parts(&tuning->search),
                               "",     .submits = !config->dry_run};
        return cli_submit_job_array(&array, error);
    }
    if (!config->sharding.shard)
        return answer_question(call, tuning, error);
    cli_progress bar;
    bool ok = bl_tune_shard(tuning, shard, cli_progress_begin(&bar, "Searching"), error);
    cli_progress_end(&bar);
    if (ok)
        fprintf(stderr,
                "This shard's replays are in %s. Without --shard, the same command gives "
                "the answer.\n",
                folder);
    return ok;
}

static cli_status tune(cli_call *call, bl_error *error)
{
    bl_tuning_question *question = &((tune_config *)call->config)->question;
    bl_shard shard;
    bl_workload log = {0};
    bl_tuning tuning = {0};
    bool is_asked = read_question(call, &shard, error);
    bool ok = is_asked && cli_check_outputs(call, error) && cli_load_log(call, &log, error) &&
              bl_space_choose_policy(&question->space, &call->scenario, error);
    if (ok) {
        cli_progress bar;
        (void)cli_progress_begin(&bar, "Simulating");
        ok = bl_tuning_init(&tuning, question, &call->scenario, &log, error);
        cli_progress_end(&bar);
    }
    ok = ok && carry_out(call, &tuning, shard, error);
    bl_tuning_free(&tuning);
    bl_workload_free(&log);
    bl_space_free(&question->space);
    return is_asked ? cli_status_of(ok) : CLI_BAD_USAGE;
}

const cli_command cli_tune = {
    .name = "tune",
    .operands = "[LOG...]",
    .summary = "Find the best settings, or the best purchase within a budget",
    .description =
        "It searches the axes for the best value of one metric, under targets that must "
        "hold. The winner is chosen on half of the log's time, and must gain on the other "
        "half, or the answer is to keep what you have.",
    .examples =
        BL_CHOICES("tune sacct.txt --site exports -o tuned.json --report tuned.html",
                   "tune log.swf.gz --policy saf --vary policy.max-wait=1h..7d:log",
                   "tune jobs.csv --machine ours.json --minimize wait.p95 \\\n"
                   "    --target 'cost.purchase<=400000' --vary machine-set.nodes.gpu.count=8..40"),
    .groups = (CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY) | BL_OPTIONS_REPORT,
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(tune_config),
    .run = tune,
};
