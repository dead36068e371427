/* Collecting a page's parts. */
#include "app/report/html/page.h"

#include <stdarg.h>
#include <string.h>

void bl_page_say(bl_page *page, const char *format, ...)
{
    size_t used = strlen(page->answer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(page->answer + used, sizeof page->answer - used, format, arguments);
    va_end(arguments);
}

void bl_page_add_finding(bl_page *page, const char *text)
{
    page->findings = page->findings ? page->findings : bl_page_own_array(page);
    bl_json_add_text(page->findings, NULL, text);
}

void bl_page_remark(bl_page *page, const char *sentence)
{
    size_t used = strlen(page->remarks);
    snprintf(page->remarks + used, sizeof page->remarks - used, "%s ", sentence);
}

void bl_page_add_table(bl_page *page, bl_page_table table)
{
    if (!table.rows || !table.rows->child)
        return;
    size_t count = 0;
    while (table.columns[count].title)
        count++;
    bl_error error;
    bl_column *copy = bl_duplicate(table.columns, count + 1, sizeof *copy, &error);
    table.columns = copy;
    if (!copy || !bl_vec_push(&page->tables, table, &error)) {
        free(copy);
        page->out_of_memory = true;
    }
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

void bl_page_free(bl_page *page)
{
    for (size_t i = 0; i < page->tables.count; i++)
        free((bl_column *)page->tables.items[i].columns);
    free(page->tables.items);
    free(page->figures.items);
    free(page->series.items);
    cJSON_Delete(page->owned);
}
