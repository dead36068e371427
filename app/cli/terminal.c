#include "app/cli/terminal.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "app/cli/outputs.h"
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
    bool ok = !bl_json_at(result, "input") || (cli_list_sources(call, &paths, error) &&
                                               bl_result_set_files(result, &paths, NULL, error));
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
    bool file_took_stdout =
        is_stdout(options.report) || is_stdout(options.jobs_out) || is_stdout(options.utility_out);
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

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw_bar(void *context, double fraction)
{
    static const char full[] = "########################################";
    const int width = (int)sizeof full - 1;
    cli_progress *bar = context;
    double now = clock_seconds(), elapsed = now - bar->began;
    if (elapsed < 0.5 || now - bar->drawn < 0.1 || fraction <= 0)
        return;
    bar->drawn = now;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%, about %s left\033[K", width, (int)(fraction * width), full,
            100 * fraction,
            bl_human_duration((double)(long long)(elapsed * (1 - fraction) / fraction + 1)).text);
}

const bl_progress *cli_progress_begin(cli_progress *bar)
{
    *bar = (cli_progress){.hook = {draw_bar, bar}, .began = clock_seconds()};
    return isatty(STDERR_FILENO) ? &bar->hook : NULL;
}

void cli_progress_end(const cli_progress *bar)
{
    if (bar->drawn > 0)
        fputs("\r\033[K", stderr);
}
