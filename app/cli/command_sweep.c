#include <string.h>

#include "app/cli/job_array.h"
#include "app/cli/report.h"
#include "app/prepare/input.h"
#include "app/questions/sweep/captions.h"
#include "app/questions/sweep/runner.h"
#include "app/report/cells.h"
#include "app/report/csv.h"
#include "app/report/study.h"
#include "sim/version.h"

typedef struct sweep_config {
    const char *out, *scenario;
    bool dry_run, merge;
    cli_sharding sharding;
} sweep_config;

static void print_runs(FILE *out, const cJSON *result)
{
    static const bl_column columns[] = {{"scenario", .path = "title"},
                                        {"replication", "replication", .show = bl_human_count},
                                        {"run", "run", .show = bl_human_count},
                                        {"state", .path = "state"},
                                        {0}};
    bl_print_table(out, columns, bl_json_at(result, "planned"));
}

static bool print_runs_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "planned"), error);
}

static bool list_runs(const cli_call *call, const bl_study *study, const bl_store *store,
                      bl_shard shard, bl_error *error)
{
    cJSON *result = bl_result_create(&study->base, BL_OPTIONS_OF_RESULTS, NULL),
          *planned = bl_json_add_array(result, "planned");
    bool ok = true, saved = false;
    for (size_t run = 0; ok && run < bl_study_runs(study); run++) {
        if (!bl_shard_has(shard, run))
            continue;
        cJSON *row = bl_json_add_object(planned, NULL);
        bl_json_add_number(row, "run", (double)run + 1);
        ok = bl_store_has(store, run, &saved, error) &&
             bl_describe_cell(study, run / study->replications, row, error);
        bl_json_add_text(row, "title", bl_cell_title(row).text);
        cJSON_DeleteItemFromObjectCaseSensitive(row, "captions");
        bl_json_add_number(row, "replication", (double)(run % study->replications + 1));
        bl_json_add_text(row, "state", saved ? "saved" : "to run");
    }
    ok = ok &&
         cli_show(call, &(bl_renderer){.table = print_runs, .csv = print_runs_csv}, result, error);
    cJSON_Delete(result);
    return ok;
}

typedef void table_writer(FILE *out, const bl_summary *summary);

static bool write_table(const cli_call *call, const char *name, table_writer *writer,
                        const bl_summary *summary, bl_error *error)
{
    char *path = bl_format(error, "%s/%s", summary->store->folder, name);
    bl_output output;
    bool ok = path && cli_open_output(call, path, &output, error);
    free(path);
    if (ok)
        writer(output.file, summary);
    return ok && bl_output_commit(&output, error);
}

static bool write_tables(const cli_call *call, const bl_summary *summary, bl_error *error)
{
    return write_table(call, "runs.csv", bl_write_runs_csv, summary, error) &&
           write_table(call, "summary.csv", bl_write_summary_csv, summary, error) &&
           write_table(call, "groups.csv", bl_write_groups_csv, summary, error);
}

static bool make_runs(const cli_call *call, const bl_study *study, bl_store *store, bl_shard shard,
                      size_t *failed, bl_error *error)
{
    cli_progress bar;
    bl_sweep_tally tally;
    bool ok = bl_sweep(study, store, shard, (size_t)bl_scenario_options(&call->scenario).threads,
                       cli_progress_begin(&bar, "Simulating"), &tally, error);
    cli_progress_end(&bar);
    cli_print_notes(&tally.failures);
    if (ok)
        fprintf(stderr, "Made %s; %s saved from before.\n",
                bl_human_tally((double)tally.made, "run").text,
                tally.reused == 1
                    ? "1 was"
                    : bl_labelf("%s were", bl_human_count((double)tally.reused).text).text);
    *failed = tally.failed;
    bl_notes_free(&tally.failures);
    return ok;
}

/* A shard leaves the summary to whichever one finds all runs there. */
static bool sum_up(const cli_call *call, const bl_study *study, const bl_store *store,
                   bool is_shard, size_t failed, bl_error *error)
{
    bl_summary summary;
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Summing up");
    bool ok = bl_summarise(&summary, study, store, error);
    cli_progress_end(&bar);
    size_t missing = summary.missing, runs = bl_study_runs(study);
    bool shows = ok && (is_shard ? missing == 0 : missing < runs);
    ok = ok && (!shows || (write_tables(call, &summary, error) &&
                           cli_report(call, bl_study_page, summary.result, NULL, error) &&
                           cli_show(call, &bl_study_renderer, summary.result, error)));
    bl_summary_free(&summary);
    if (ok && shows)
        fprintf(stderr, "The tables runs.csv, summary.csv and groups.csv are in %s.\n",
                store->folder);
    if (ok && (is_shard ? failed : missing) > 0)
        return bl_fail(error, "%zu of %zu runs %s; sweeping again%s makes only these",
                       is_shard ? failed : missing, runs, failed ? "failed" : "are missing",
                       strcmp(store->version.text, BL_VERSION) == 0
                           ? ""
                           : bl_labelf(" with batchlab %s", store->version.text).text);
    return ok;
}

/* Runs of another version are summed up only if this one has made none, and are never reused. */
static bool merge(const cli_call *call, const bl_study *study, const bl_store *ours,
                  bl_error *error)
{
    bl_store other = {0};
    bool ok = (bl_store_files(ours) > 0 || bl_store_open_other(&other, ours, study, error)) &&
              sum_up(call, study, other.count ? &other : ours, false, 0, error);
    bl_store_free(&other);
    return ok;
}

static bool mention_other_version(const bl_study *study, const bl_store *ours, bl_error *error)
{
    bl_store other = {0};
    bool ok =
        bl_store_files(ours) == ours->count || bl_store_open_other(&other, ours, study, error);
    if (ok && other.count)
        fprintf(stderr,
                "The folder has %s of this study by batchlab %s. Results of two versions are not "
                "mixed, so %s makes its own; the other files are kept.\n",
                bl_human_tally((double)bl_store_files(&other), "run").text, other.version.text,
                ours->version.text);
    bl_store_free(&other);
    return ok;
}

static bool carry_out(cli_call *call, const bl_study *study, bl_store *store, bl_shard shard,
                      bl_error *error)
{
    const sweep_config *config = call->config;
    if (config->dry_run && !config->sharding.slurm)
        return list_runs(call, study, store, shard, error);
    bool ok = bl_make_run_folder(config->out, error) && cli_check_outputs(call, error);
    if (ok && config->sharding.slurm) {
        cli_job_array array = {call,        &config->sharding,
                               config->out, bl_study_runs(study),
                               "--merge",   .submits = !config->dry_run};
        return cli_submit_job_array(&array, error);
    }
    if (config->merge)
        return ok && merge(call, study, store, error);
    size_t failed = 0;
    return ok && (config->sharding.shard || mention_other_version(study, store, error)) &&
           make_runs(call, study, store, shard, &failed, error) &&
           sum_up(call, study, store, config->sharding.shard != NULL, failed, error);
}

/* --threads, --format and --check may be in the study's scenario too; flags override them. */
static bool merge_flags(cli_call *call, bl_study *study, bl_error *error)
{
    return bl_scenario_override(&study->base, &call->scenario, error) &&
           bl_scenario_override(&call->scenario, &study->base, error);
}

static bool prepare_report(cli_call *call, const bl_study *study, bl_error *error)
{
    const sweep_config *config = call->config;
    for (size_t a = 0; a < study->axes.count; a++)
        for (size_t l = 0; l < study->axes.items[a].levels.count; l++)
            if (!bl_vec_push(&call->more_scenarios, &study->axes.items[a].levels.items[l].settings,
                             error))
                return false;
    if (config->dry_run || bl_scenario_count(&call->scenario, "report") > 0)
        return true;
    char *path = bl_format(error, "%s/report.html", config->out);
    bool ok = path && bl_scenario_set(&call->scenario, "report", path, error);
    free(path);
    return ok;
}

static cli_status sweep(cli_call *call, bl_error *error)
{
    const sweep_config *config = call->config;
    bl_shard shard;
    if (call->operands.count != 1)
        return cli_misuse(error, "name one STUDY.json");
    if (!config->out && (!config->dry_run || config->sharding.slurm))
        return cli_misuse(error, "name the folder for the results with --out DIR");
    if (config->merge + config->sharding.slurm + (config->sharding.shard != NULL) > 1)
        return cli_misuse(error, "--shard, --merge and --slurm exclude each other");
    if (!cli_parse_shard(&config->sharding, &shard, error))
        return CLI_BAD_USAGE;
    call->scenario_path = call->operands.items[0];
    bl_study study;
    bl_store store = {0};
    bool ok = bl_study_read(&study, call->scenario_path, config->scenario, error) &&
              merge_flags(call, &study, error) && prepare_report(call, &study, error) &&
              bl_store_init(&store, &study, config->out, error) &&
              carry_out(call, &study, &store, shard, error);
    bl_store_free(&store);
    bl_study_free(&study);
    return cli_status_of(ok);
}

static const cli_option options[] = {
    {{BL_PARAM(sweep_config, out, "out", TEXT, NULL,
               "the folder for the results; runs that it already has are not made again")},
     "DIR",
     .letter = 'o'},
    {{BL_PARAM(sweep_config, scenario, "scenario", TEXT, NULL,
               "a scenario file to start from, which the study's own options override")},
     .placeholder = "FILE"},
    {{BL_PARAM(sweep_config, dry_run, "dry-run", FLAG, NULL,
               "only list the runs; with --slurm, only write the scripts")},
     .placeholder = NULL},
    {{BL_PARAM(sweep_config, merge, "merge", FLAG, NULL,
               "only sum up the runs that the folder has")},
     .placeholder = NULL},
    CLI_SHARDING_OPTIONS(sweep_config),
    CLI_END_OF_OPTIONS,
};

const cli_command cli_sweep = {
    .name = "sweep",
    .operands = "STUDY.json --out DIR",
    .summary = "Run a grid of scenarios, with confidence intervals",
    .description = "Each finished run is saved, so an interrupted sweep continues where it "
                   "stopped. A study is like {\"scenario\": {\"log\": \"log.swf\", \"resample\": "
                   "\"users\"}, \"vary\": {\"policy\": [\"easy\", \"ga\"], \"load\": [0.7, 0.9]}, "
                   "\"replications\": 10, \"baseline\": {\"policy\": \"easy\"}}.",
    .examples = BL_CHOICES("sweep study.json --out results", "sweep study.json --dry-run",
                           "sweep study.json --out results --shard 2/8",
                           "sweep study.json --out results --slurm --tasks 50"),
    .groups = BL_OPTIONS_FORMAT | BL_OPTIONS_RUNNING | BL_OPTIONS_REPORT,
    .featured = BL_CHOICES("check", "threads", "figures"),
    .options = options,
    .config_size = sizeof(sweep_config),
    .run = sweep,
};
