#include <string.h>

#include "app/cli/report.h"
#include "app/prepare/site/site_files.h"
#include "app/questions/capacity/capacity.h"
#include "app/report/capacity.h"
#include "base/units.h"

typedef struct capacity_config {
    const char *target, *min, *max, *step;
    bl_capacity_question question;
} capacity_config;

#define PARAM(...) BL_PARAM(capacity_config, __VA_ARGS__)

static const cli_option options[] = {
    {{PARAM(target, "target", TEXT, NULL, "what must hold, such as 'gpu:wait.p95<=4h'")},
     "TARGET",
     .repeatable = true},
    {{PARAM(question.axis.vary, "vary", TEXT, "procs", "procs, nodes.GROUP, power-cap or load")},
     .placeholder = "WHAT"},
    {{PARAM(min, "min", TEXT, NULL, "the lowest value to try, such as 64, or 600kW for a cap")},
     .placeholder = "X"},
    {{PARAM(max, "max", TEXT, NULL,
            "the highest (default: 4 times the present size, or a load of 1)")},
     .placeholder = "X"},
    {{PARAM(step, "step", TEXT, NULL, "between values (default: 1, or 0.01 of load)")},
     .placeholder = "X"},
    {{PARAM(question.exhaustive, "exhaustive", FLAG, NULL, "try every value in the range")},
     .placeholder = NULL},
    {{PARAM(question.replications, "replications", INTEGER, "1",
            "try each value on N resampled logs, for an answer with a stated confidence"),
      .min = 1, .max = BL_SAMPLES_MAX},
     .placeholder = "N"},
    {{PARAM(question.confidence, "confidence", REAL, "0.95",
            "with --replications, the chance that another such log should meet the targets"),
      .min = 0.5, .max = 0.999},
     .placeholder = "FRACTION"},
    CLI_END_OF_OPTIONS,
};

/* Leaves `value` alone if `text` is NULL. */
static bool read_amount(const char *option, const char *text, bool is_power, double least,
                        double *value, bl_error *error)
{
    if (!text)
        return true;
    const bl_param number = {.type = BL_PARAM_REAL, .min = least, .max = BL_CORES_MAX};
    double watts;
    bool ok = is_power ? bl_parse_watts(text, &watts, error) &&
                             bl_param_set(&number, value, bl_ten_digits(watts).text, error)
                       : bl_param_set(&number, value, text, error);
    return ok || bl_fail_in(error, "--%s", option);
}

static bool read_range(const capacity_config *config, bl_capacity_axis *axis, bl_error *error)
{
    const double finest = 0.001;
    bool is_power = strcmp(axis->vary, "power-cap") == 0;
    return read_amount("min", config->min, is_power, 0, &axis->min, error) &&
           read_amount("max", config->max, is_power, finest, &axis->max, error) &&
           read_amount("step", config->step, is_power, finest, &axis->step, error);
}

static bool read_question(const cli_call *call, bl_capacity_question *question, bl_error *error)
{
    const char *text;
    while ((text = cli_repeated(call, "target", question->target_count))) {
        if (question->target_count == BL_TARGETS_MAX)
            return bl_fail(error, "give at most %d targets", BL_TARGETS_MAX);
        bl_target *target = &question->targets[question->target_count++];
        if (!bl_target_parse(target, text, error))
            return false;
        if (target->is_relative)
            return bl_fail(error,
                           "--target %.200s: only `tune` takes a multiple of the present "
                           "value; write the limit itself",
                           text);
    }
    if (question->target_count == 0)
        return bl_fail(error, "say what must hold, such as --target 'wait.p95<=4h'");
    if (question->replications == 1 && cli_repeated(call, "confidence", 0))
        return bl_fail(error, "--confidence needs --replications, at least %zu of them",
                       BL_MAX(bl_samples_for(question->confidence), 2));
    if (bl_scenario_count(&call->scenario, "policy") > 1)
        return bl_fail(error, "the answer depends on the policy; give one --policy at a time");
    return read_range(call->config, &question->axis, error) &&
           bl_capacity_axis_parse(&question->axis, &call->scenario, error);
}

static cli_status capacity(cli_call *call, bl_error *error)
{
    bl_capacity_question *question = &((capacity_config *)call->config)->question;
    if (!read_question(call, question, error))
        return CLI_BAD_USAGE;
    bl_workload log = {0};
    cJSON *result = NULL;
    if (cli_check_outputs(call, error) && cli_load_log(call, &log, error) &&
        bl_default_to_site_policy(&call->scenario, error)) {
        cli_progress bar;
        result = bl_find_capacity(question, &call->scenario, &log,
                                  cli_progress_begin(&bar, "Simulating"), error);
        cli_progress_end(&bar);
    }
    bool ok = result && cli_report(call, bl_capacity_page, result, NULL, error) &&
              cli_show(call, &bl_capacity_renderer, result, error);
    cJSON_Delete(result);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

const cli_command cli_capacity = {
    .name = "capacity",
    .operands = "[LOG...]",
    .summary = "Find the least hardware, or the most load, that meets targets",
    .description = "A target bounds any metric of a run, for all jobs, one queue, cpu-jobs or "
                   "gpu-jobs. No size "
                   "passes by rejecting more jobs than the largest does. With no log it uses the "
                   "built-in workload.",
    .examples = BL_CHOICES("capacity log.swf.gz --target 'wait.p95<=4h' --vary procs --step 8",
                           "capacity log.swf.gz --target 'wait.p95<=4h' --replications 19",
                           ("capacity jobs.csv --machine ours.json --vary nodes.gpu \\\n"
                            "    --target 'gpu:wait.p95<=4h'"),
                           "capacity log.swf.gz --target 'utility.share>=80%' --vary load"),
    .groups = (CLI_SIMULATION_OPTIONS & ~BL_OPTIONS_BY) | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("procs", "machine-set", "load"),
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(capacity_config),
    .run = capacity,
};
