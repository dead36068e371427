/* Collecting a page's parts. */
#include "app/report/html/page.h"

#include <string.h>

void bl_page_add_chart(bl_page *page, const bl_chart *chart, const cJSON *rows)
{
    if (bl_chart_has_data(chart, rows))
        page->outline.out_of_memory |=
            !bl_vec_push(&page->figures, ((bl_page_figure){*chart, rows}), &(bl_error){""});
}

void bl_page_add_series(bl_page *page, const char *name)
{
    for (size_t i = 0; i < page->series.count; i++)
        if (strcmp(page->series.items[i], name) == 0)
            return;
    page->outline.out_of_memory |= !bl_vec_push(&page->series, name, &(bl_error){""});
}

cJSON *bl_page_own_array(bl_page *page)
{
    return bl_outline_own_array(&page->outline);
}

const char *bl_page_own_text(bl_page *page, const char *text)
{
    return bl_outline_own_text(&page->outline, text);
}

void bl_page_free(bl_page *page)
{
    bl_outline_free(&page->outline);
    free(page->figures.items);
    free(page->series.items);
}
