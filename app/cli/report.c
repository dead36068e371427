#include "app/cli/report.h"

#include "app/prepare/sources.h"
#include "app/questions/plots/plots.h"
#include "app/report/csv.h"
#include "base/shell.h"

bool cli_wants_report(const cli_call *call)
{
    bl_options options = bl_scenario_options(&call->scenario);
    return options.report || options.figures;
}

static char *command_line(const cli_call *call, bl_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        fprintf(out, "batchlab %s", call->command_name);
    for (char *const *argument = call->arguments; out && *argument; argument++) {
        fputc(' ', out);
        bl_put_shell_word(out, *argument);
    }
    if (out && fclose(out) == 0 && text)
        return text;
    free(text);
    (void)bl_fail_memory(error);
    return NULL;
}

/* Standard input and pipes have been used up, and get no hash. */
static bool hash_inputs(const cli_call *call, cJSON *hashes, bl_error *error)
{
    bl_names paths = {0};
    bool ok = cli_list_inputs(call, &paths, error);
    for (bl_name path = 1; ok && path < bl_names_count(&paths); path++) {
        bl_digest digest;
        if (bl_digest_file(bl_names_text(&paths, path), &digest, error))
            bl_json_add_text(hashes, bl_names_text(&paths, path), digest.hex);
        else
            ok = !bl_error_is_memory(error);
    }
    bl_names_free(&paths);
    return ok && bl_json_check(hashes, error);
}

static bool write_page(const cli_call *call, const char *path, const bl_page *page, bl_error *error)
{
    cJSON *hashes = cJSON_CreateObject();
    char *command = command_line(call, error);
    bl_output output = {0};
    bool ok = command && hash_inputs(call, hashes, error) &&
              cli_open_output(call, path, &output, error) &&
              bl_page_write(output.file, page, hashes, command, error) &&
              bl_output_commit(&output, error);
    bl_output_discard(&output);
    free(command);
    cJSON_Delete(hashes);
    return ok;
}

static bool write_figure(const cli_call *call, const char *folder, const bl_page *page,
                         const bl_page_figure *figure, bool as_csv, bl_error *error)
{
    char *path = bl_format(error, "%s/%s.%s", folder, figure->chart.name, as_csv ? "csv" : "svg");
    bl_output output = {0};
    bool ok = path && cli_open_output(call, path, &output, error);
    if (ok && as_csv)
        ok = bl_print_csv(output.file, figure->rows, error);
    else if (ok)
        bl_chart_draw(output.file, &figure->chart, figure->rows,
                      &(bl_palette){page->series.items, page->series.count}, BL_CHART_ALONE);
    ok = ok && bl_output_commit(&output, error);
    bl_output_discard(&output);
    free(path);
    return ok;
}

static bool write_figures(const cli_call *call, const char *folder, const bl_page *page,
                          bl_error *error)
{
    bool ok = bl_outline_check(&page->outline, error) && bl_make_folders(folder, error);
    for (size_t i = 0; ok && i < page->figures.count; i++)
        ok = write_figure(call, folder, page, &page->figures.items[i], false, error) &&
             write_figure(call, folder, page, &page->figures.items[i], true, error);
    return ok;
}

bool cli_report(const cli_call *call, bl_page_maker *make, const cJSON *result, const cJSON *plots,
                bl_error *error)
{
    if (!cli_wants_report(call))
        return true;
    bl_options options = bl_scenario_options(&call->scenario);
    cli_progress bar;
    cli_progress_begin_writing(&bar, options.report);
    bl_page page = bl_make_page(make, result, plots);
    bool ok = (!options.figures || write_figures(call, options.figures, &page, error)) &&
              (!options.report || write_page(call, options.report, &page, error));
    cli_progress_end(&bar);
    bl_page_free(&page);
    return ok;
}

bool cli_report_comparison(const cli_call *call, bl_page_maker *make,
                           const bl_comparison *comparison, bl_error *error)
{
    if (!cli_wants_report(call))
        return true;
    bl_options options = bl_scenario_options(&call->scenario);
    bl_subject subject = bl_subject_of(&comparison->experiment);
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Plotting");
    cJSON *plots = bl_plot_comparison(&subject, comparison->runs, comparison->run_count,
                                      options.gantt_from, options.gantt_until, error);
    cli_progress_end(&bar);
    bool ok = plots && cli_report(call, make, comparison->result, plots, error);
    cJSON_Delete(plots);
    return ok;
}
