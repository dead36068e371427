/* Collecting a page's parts, and writing its figures. */
#include "app/report/html/page.h"

#include <stdarg.h>
#include <string.h>

#include "app/report/csv.h"
#include "sim/base/output.h"

void bl_page_say(bl_page *page, const char *format, ...)
{
    size_t used = strlen(page->answer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(page->answer + used, sizeof page->answer - used, format, arguments);
    va_end(arguments);
}

void bl_page_remark(bl_page *page, const char *sentence)
{
    size_t used = strlen(page->remarks);
    snprintf(page->remarks + used, sizeof page->remarks - used, "%s ", sentence);
}

void bl_page_add_table(bl_page *page, bl_page_table table)
{
    if (table.rows && table.rows->child)
        page->out_of_memory |= !bl_vec_push(&page->tables, table, &(bl_error){""});
}

void bl_page_add_chart(bl_page *page, const bl_chart *chart, const cJSON *rows)
{
    if (bl_chart_has_data(chart, rows))
        page->out_of_memory |=
            !bl_vec_push(&page->figures, ((bl_page_figure){*chart, rows}), &(bl_error){""});
}

void bl_page_add_series(bl_page *page, const char *name)
{
    for (size_t i = 0; i < page->series.count; i++)
        if (strcmp(page->series.items[i], name) == 0)
            return;
    page->out_of_memory |= !bl_vec_push(&page->series, name, &(bl_error){""});
}

cJSON *bl_page_own_array(bl_page *page)
{
    page->owned = page->owned ? page->owned : cJSON_CreateArray();
    cJSON *array = bl_json_add_array(page->owned, NULL);
    page->out_of_memory |= !array;
    return array;
}

const char *bl_page_own_text(bl_page *page, const char *text)
{
    const cJSON *copy = bl_json_add(bl_page_own_array(page), NULL, cJSON_CreateString(text));
    return copy ? copy->valuestring : "";
}

static bool write_figure(const char *folder, const bl_page *page, const bl_page_figure *figure,
                         bool as_csv, bl_error *error)
{
    char *path = bl_format(error, "%s/%s.%s", folder, figure->chart.name, as_csv ? "csv" : "svg");
    bl_output output = {0};
    bool ok = path && bl_output_open(&output, path, error);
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

bool bl_page_write_figures(const char *folder, const bl_page *page, bl_error *error)
{
    bool ok = (!page->out_of_memory || bl_fail_memory(error)) && bl_make_folders(folder, error);
    for (size_t i = 0; ok && i < page->figures.count; i++)
        ok = write_figure(folder, page, &page->figures.items[i], false, error) &&
             write_figure(folder, page, &page->figures.items[i], true, error);
    return ok;
}

void bl_page_free(bl_page *page)
{
    free(page->tables.items);
    free(page->figures.items);
    free(page->series.items);
    cJSON_Delete(page->owned);
}
