#include "app/report/html/figures.h"

#include <string.h>

#include "app/report/csv.h"
#include "app/report/markup.h"

/* Escapes no more than a browser needs, since a page holds all its charts' numbers this way. */
static ssize_t write_in_address(void *out, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte > '~' || strchr("%#?&<>\"", byte))
            fprintf(out, "%%%02X", byte);
        else
            fputc(byte, out);
    }
    return (ssize_t)count;
}

/* The link holds the file itself, so it needs neither scripts nor a network. */
static bool put_csv_link(FILE *out, const bl_page_figure *figure, bl_error *error)
{
    FILE *address = fopencookie(out, "w", (cookie_io_functions_t){.write = write_in_address});
    if (!address)
        return bl_fail_memory(error);
    fputs("<a download=\"", out);
    bl_put_markup(out, figure->chart.name);
    fputs(".csv\" href=\"data:text/csv;charset=utf-8,", out);
    bool ok = bl_print_csv(address, figure->rows, error);
    (void)fclose(address);
    fputs("\">CSV</a>", out);
    return ok;
}

/* A wide chart is drawn twice, and the style sheet shows the one that fits. */
static bool put_figure(FILE *out, const bl_page_figure *figure, const bl_palette *palette,
                       const char *caption, bl_error *error)
{
    const bl_chart *chart = &figure->chart;
    fputs("<figure id=\"", out);
    bl_put_markup(out, chart->name);
    if (chart->unseen) {
        fputs("\" data-unseen=\"", out);
        bl_put_markup(out, chart->unseen);
    }
    fprintf(out, "\"%s><figcaption><h3>", chart->is_wide ? " class=\"wide\"" : "");
    bl_put_markup(out, chart->title);
    fputs("</h3><span class=\"downloads\">", out);
    if (!put_csv_link(out, figure, error))
        return false;
    fputs("</span><p>", out);
    bl_put_markup(out, caption);
    fputs("</p></figcaption>\n", out);
    bl_chart_draw(out, chart, figure->rows, palette, BL_CHART_NARROW);
    if (chart->is_wide)
        bl_chart_draw(out, chart, figure->rows, palette, BL_CHART_WIDE);
    fputs("</figure>\n", out);
    return true;
}

bool bl_put_figures(FILE *out, const bl_page *page, bl_error *error)
{
    bl_palette palette = {page->series.items, page->series.count};
    const char *last_caption = "";
    size_t narrow = 0, written = 0;
    for (size_t i = 0; i < page->figures.count; i++)
        narrow += !page->figures.items[i].chart.is_wide;
    /* The narrow ones first, so that they pair up. One that is left over gets the whole row. */
    for (int wide = 0; wide < 2; wide++)
        for (size_t i = 0; i < page->figures.count; i++) {
            bl_page_figure figure = page->figures.items[i];
            const char *caption = figure.chart.caption ? figure.chart.caption : "";
            if (figure.chart.is_wide != wide)
                continue;
            figure.chart.is_wide |= ++written == narrow && narrow % 2 == 1;
            if (!put_figure(out, &figure, &palette,
                            strcmp(caption, last_caption) != 0 ? caption : "", error))
                return false;
            last_caption = caption;
        }
    return true;
}
