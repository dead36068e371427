/* `convert` and `generate`, which both write a log. */
#include <string.h>

#include "app/cli/outputs.h"
#include "app/cli/terminal.h"
#include "app/scenario/window.h"
#include "workloads/formats/jobs_csv_writer.h"
#include "workloads/formats/swf_writer.h"

typedef struct write_config {
    const char *output;
} write_config;

typedef bool log_writer(FILE *out, const bl_workload *log, bl_error *error);

static log_writer *writer_for(const char *path)
{
    if (bl_has_suffix(path, ".csv") || bl_has_suffix(path, ".csv.gz"))
        return bl_jobs_csv_write;
    return bl_has_suffix(path, ".swf") || bl_has_suffix(path, ".swf.gz") || strcmp(path, "-") == 0
               ? bl_swf_write
               : NULL;
}

static bool write_window(const cli_call *call, const bl_workload *log, log_writer *writer,
                         bl_output *output, bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    bl_range window;
    if (!bl_select_window(log, &options, &window, error))
        return false;
    bl_workload part = *log;
    part.jobs = (bl_jobs){window.count ? log->jobs.items + window.first : NULL, window.count, 0};
    bl_notes losses = {0};
    const char *path = ((const write_config *)call->config)->output;
    cli_progress bar;
    cli_progress_begin_writing(&bar, path);
    bool ok = (writer != bl_swf_write || bl_swf_note_losses(&part, &losses, error)) &&
              writer(output->file, &part, error) && bl_output_commit(output, error);
    cli_progress_end(&bar);
    if (ok) {
        cli_print_notes(&log->notes);
        cli_print_notes(&losses);
    }
    bl_notes_free(&losses);
    if (!ok)
        return false;
    fprintf(stderr, "Wrote %s to %s", bl_human_tally((double)window.count, "job").text, path);
    if (log->records > log->jobs.count)
        fprintf(stderr, "; cleaning dropped %s, and `batchlab inspect` says why",
                bl_human_tally((double)(log->records - log->jobs.count), "record").text);
    fputs(".\n", stderr);
    return true;
}

static cli_status write_log(const cli_call *call, bl_error *error)
{
    const char *path = ((const write_config *)call->config)->output;
    if (!path)
        return cli_misuse(error, "name the file to write with -o FILE");
    log_writer *writer = writer_for(path);
    if (!writer)
        return cli_misuse(error, "%s: the name must end in .swf or .csv, with or without .gz",
                          path);
    bl_output output;
    bl_workload log = {0};
    bool ok = cli_open_output(call, path, &output, error) && cli_load_log(call, &log, error) &&
              write_window(call, &log, writer, &output, error);
    bl_output_discard(&output);
    bl_workload_free(&log);
    return cli_status_of(ok);
}

static cli_status convert(cli_call *call, bl_error *error)
{
    bl_options options = bl_scenario_options(&call->scenario);
    return options.log || options.generator ? write_log(call, error)
                                            : cli_misuse(error, "name a LOG to convert");
}

static cli_status generate(cli_call *call, bl_error *error)
{
    if (call->operands.count != 1)
        return cli_misuse(error, "name one model; `batchlab list generators` shows them");
    if (!bl_scenario_set(&call->scenario, "generator", call->operands.items[0], error))
        return CLI_BAD_USAGE;
    return write_log(call, error);
}

static const cli_option options[] = {
    {{BL_PARAM(
         write_config, output, "output", TEXT, NULL,
         "the file to write: .swf or .csv, with or without .gz; - is SWF on standard output")},
     "FILE",
     .letter = 'o'},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "LOG... -o FILE",
    .summary = "Write a log's cleaned jobs as SWF or CSV",
    .description = "The name of the file chooses the format.",
    .examples = BL_CHOICES("convert log.swf.gz -o jobs.csv",
                           "convert log.swf.gz --first 1000 -o sample.swf"),
    .groups = BL_OPTIONS_LOG | BL_OPTIONS_SEED,
    .featured =
        BL_CHOICES("generator", "input-format", "timezone", "columns", "first", "from", "until"),
    .operands_are_logs = true,
    .options = options,
    .config_size = sizeof(write_config),
    .run = convert,
};

const cli_command cli_generate = {
    .name = "generate",
    .operands = "MODEL -o FILE",
    .summary = "Write a synthetic log",
    .description = "`batchlab list generators` gives the models and their parameters.",
    .examples = BL_CHOICES("generate blue -o blue.swf",
                           "generate lublin:jobs=50000,procs=256 --seed 7 -o lublin.swf.gz"),
    .groups = BL_OPTIONS_SEED,
    .featured = BL_CHOICES("seed"),
    .options = options,
    .config_size = sizeof(write_config),
    .run = generate,
};
