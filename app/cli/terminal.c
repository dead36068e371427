#include "app/cli/terminal.h"

#include <errno.h>
#include <string.h>

#include "app/cli/outputs.h"
#include "app/prepare/input.h"
#include "app/prepare/sources.h"
#include "app/report/heading.h"

void cli_print_note(const char *note)
{
    static const char label[] = "note: ";
    fputs(label, stderr);
    bl_print_wrapped(stderr, note, strlen(label), strlen(label));
}

void cli_print_notes(const bl_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        cli_print_note(notes->items[i]);
}

static bool is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

/* Hashing takes about as long as reading, so it is left to the format that shows it. */
static bool add_hashes(const cli_call *call, cJSON *result, bl_error *error)
{
    bl_names paths = {0};
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Hashing");
    bool ok = !bl_json_at(result, "input") || (cli_list_sources(call, &paths, error) &&
                                               bl_result_set_files(result, &paths, NULL, error));
    cli_progress_end(&bar);
    bl_names_free(&paths);
    return ok;
}

bool cli_show(const cli_call *call, const bl_renderer *renderer, cJSON *result, bl_error *error)
{
    const cJSON *note;
    cJSON_ArrayForEach (note, bl_json_at(result, "notes")) {
        cli_print_note(note->valuestring);
    }
    bl_options options = bl_scenario_options(&call->scenario);
    bool file_took_stdout = is_stdout(options.report) || is_stdout(options.jobs_out) ||
                            is_stdout(options.utility_out) || is_stdout(options.failures_out);
    /* A table says this itself, and JSON has the counts. */
    bl_title cleaning = bl_cleaning_remark(result);
    if (*cleaning.text && (file_took_stdout || options.format == BL_FORMAT_CSV))
        cli_print_note(cleaning.text);
    bool ok = file_took_stdout ||
              ((options.format != BL_FORMAT_JSON || add_hashes(call, result, error)) &&
               bl_render(stdout, renderer, (bl_result_format)options.format, result, error));
    ok = ok && cli_flush_stdout(error); /* so that later messages follow it in a shared pipe */
    if (ok && options.report && !is_stdout(options.report))
        fprintf(stderr, "The report is in %s.\n", options.report);
    return ok;
}

bool cli_flush_stdout(bl_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           bl_fail(error, "standard output could not be written: %s", strerror(errno));
}

bool cli_load_log(const cli_call *call, bl_workload *log, bl_error *error)
{
    cli_progress bar;
    const char *doing = bl_scenario_count(&call->scenario, "log") ? "Reading" : "Generating";
    bool ok = bl_input_load_watched(&call->scenario, log, cli_progress_begin(&bar, doing), error);
    cli_progress_end(&bar);
    return ok;
}
