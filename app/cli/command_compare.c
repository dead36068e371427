/* `run` and `compare`, which differ only in their default policies. */
#include "app/cli/report.h"
#include "app/prepare/site/site_files.h"
#include "app/questions/compare.h"
#include "app/questions/fidelity.h"
#include "app/questions/sweep/runner.h"
#include "app/report/failures_out.h"
#include "app/report/jobs_out.h"
#include "app/report/study.h"
#include "app/report/utility_out.h"

typedef struct compare_config {
    int64_t replications;
} compare_config;

typedef struct run_files {
    bl_output jobs, curves, failures;
} run_files;

static bool write_files(const cli_call *call, const bl_comparison *comparison, run_files *files,
                        bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    bl_subject subject = bl_subject_of(&comparison->experiment);
    cli_progress bar;
    bool ok = true;
    if (files->jobs.file) {
        cli_progress_begin_writing(&bar, options.jobs_out);
        ok = bl_write_jobs(files->jobs.file, &subject, comparison->runs, comparison->run_count,
                           error) &&
             bl_output_commit(&files->jobs, error);
        cli_progress_end(&bar);
    }
    if (ok && files->curves.file) {
        cli_progress_begin_writing(&bar, options.utility_out);
        ok = bl_write_curves(files->curves.file, &subject, error) &&
             bl_output_commit(&files->curves, error);
        cli_progress_end(&bar);
    }
    if (ok && files->failures.file) {
        bl_write_failures(files->failures.file, &subject, comparison->runs, comparison->run_count);
        ok = bl_output_commit(&files->failures, error);
    }
    return ok;
}

static bool compare_and_write(const cli_call *call, const bl_workload *log, run_files *files,
                              bl_error *error)
{
    cli_progress bar;
    bl_comparison comparison;
    bool ok = bl_compare(&comparison, &call->scenario, log, cli_progress_begin(&bar, "Simulating"),
                         error);
    cli_progress_end(&bar);
    ok = ok && bl_comparison_add_fidelity(&comparison, error);
    ok = ok && write_files(call, &comparison, files, error);
    ok = ok && cli_report_comparison(call, bl_comparison_page, &comparison, error);
    if (ok && bl_scenario_options(&call->scenario).check)
        cli_print_note("Every schedule passed the independent check.");
    ok = ok && cli_show(call, &bl_comparison_renderer, comparison.result, error);
    bl_comparison_free(&comparison);
    return ok;
}

static bool replicate(const cli_call *call, size_t replications, bl_error *error)
{
    bl_study study;
    bl_store store = {0};
    bl_sweep_tally tally = {0};
    bl_summary summary = {0};
    bl_workload log = {0};
    bool has_log =
        bl_scenario_count(&call->scenario, "log") > 0; /* a generator's differs by seed */
    bool ok = bl_study_of_policies(&study, &call->scenario, replications, error) &&
              bl_store_init(&store, &study, NULL, error) &&
              (!has_log || cli_load_log(call, &log, error));
    study.log = has_log ? &log : NULL;
    cli_progress bar;
    const bl_progress *progress = cli_progress_begin(&bar, "Simulating");
    ok = ok &&
         bl_sweep(&study, &store, (bl_shard){1, 1},
                  (size_t)bl_scenario_options(&call->scenario).threads, progress, &tally, error);
    ok = ok && (tally.failed == 0 || bl_fail(error, "%s", tally.failures.items[0])) &&
         bl_summarise(&summary, &study, &store, error);
    cli_progress_end(&bar);
    ok = ok && cli_report(call, bl_study_page, summary.result, NULL, error) &&
         cli_show(call, &bl_study_renderer, summary.result, error);
    bl_summary_free(&summary);
    bl_notes_free(&tally.failures);
    bl_store_free(&store);
    bl_study_free(&study);
    bl_workload_free(&log);
    return ok;
}

static cli_status simulate(cli_call *call, bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    if (!options.log && !options.generator)
        cli_print_note("No log was given, so this is the built-in workload.");
    if (!cli_check_outputs(call, error))
        return CLI_FAILED;
    int64_t replications = ((const compare_config *)call->config)->replications;
    if (replications > 1 && (options.jobs_out || options.utility_out || options.failures_out))
        return cli_misuse(
            error, "--jobs-out, --utility-out and --failures-out are for a single replication");
    if (replications > 1)
        return cli_status_of(replicate(call, (size_t)replications, error));
    /* Files are opened first, so that a bad path does not cost a whole run. */
    run_files files = {0};
    bl_workload log = {0};
    bool ok = cli_open_output(call, options.jobs_out, &files.jobs, error) &&
              cli_open_output(call, options.utility_out, &files.curves, error) &&
              cli_open_output(call, options.failures_out, &files.failures, error) &&
              cli_load_log(call, &log, error) && compare_and_write(call, &log, &files, error);
    bl_output_discard(&files.jobs);
    bl_output_discard(&files.curves);
    bl_output_discard(&files.failures);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

static cli_status run(cli_call *call, bl_error *error)
{
    return bl_default_to_site_policy(&call->scenario, error) ? simulate(call, error) : CLI_FAILED;
}

static cli_status compare(cli_call *call, bl_error *error)
{
    return bl_default_to_usual_policies(&call->scenario, error) ? simulate(call, error)
                                                                : CLI_FAILED;
}

static const cli_option own_options[] = {
    {{BL_PARAM(compare_config, replications, "replications", INTEGER, "1",
               "repeat with N seeds, for intervals and paired differences from the first policy; "
               "see --resample"),
      .min = 1, .max = BL_RUNS_MAX},
     .placeholder = "N"},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_run = {
    .name = "run",
    .operands = "[LOG...]",
    .summary = "Replay a log under one policy",
    .description = "The policy is easy (with a slurm.conf, slurm) unless --policy names another. "
                   "With no log it replays the built-in workload; - is standard input.",
    .examples =
        BL_CHOICES("run log.swf.gz", "run log.swf.gz --policy cons --check --jobs-out jobs.csv",
                   "run --policy ga:population=30 --format json"),
    .groups = CLI_SIMULATION_OPTIONS | BL_OPTIONS_RUN_FILES | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("first", "from", "until", "procs", "load", "resample", "estimates",
                           "utility", "seed", "by", "check", "jobs-out"),
    .operands_are_logs = true,
    .options = own_options,
    .config_size = sizeof(compare_config),
    .run = run,
};

const cli_command cli_compare = {
    .name = "compare",
    .operands = "[LOG...]",
    .summary = "Compare policies on the same jobs",
    .description = "The policies are cons, easy, prio and ga (with a slurm.conf, also slurm) "
                   "unless --policy names others. With no log it uses the built-in workload; "
                   "- is standard input.",
    .examples = BL_CHOICES("compare", "compare log.swf.gz --load 0.9 --estimates exact",
                           "compare log.swf.gz --policy easy --policy sjbf --by queue"),
    .groups = CLI_SIMULATION_OPTIONS | BL_OPTIONS_RUN_FILES | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("first", "from", "until", "procs", "load", "resample", "estimates",
                           "utility", "seed", "by", "check", "jobs-out"),
    .operands_are_logs = true,
    .options = own_options,
    .config_size = sizeof(compare_config),
    .run = compare,
};
