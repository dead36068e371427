/* A report: one self-contained page, and its charts as files. */
#ifndef BL_APP_REPORT_HTML_PAGE_H
#define BL_APP_REPORT_HTML_PAGE_H

#include "app/report/chart/chart.h"
#include "app/report/heading.h"

typedef struct bl_page_figure {
    bl_chart chart;
    const cJSON *rows;
} bl_page_figure;

/* It borrows all that it is given. */
typedef struct bl_page {
    const cJSON *result; /* for its scenario and input */
    bl_title title, subtitle;
    bl_outline outline; /* all its text and tables */
    BL_VEC(bl_page_figure) figures;
    BL_VEC(const char *) series; /* the names that keep their colours, such as the policies */
} bl_page;

/* These report nothing: writing fails if one of them did. An empty chart is left out. */
void bl_page_add_chart(bl_page *page, const bl_chart *chart, const cJSON *rows);
void bl_page_add_series(bl_page *page, const char *name);

/* A new array, and a copy of a text, that last as long as the page. */
cJSON *bl_page_own_array(bl_page *page);
const char *bl_page_own_text(bl_page *page, const char *text);

/* `hashes` is an object of file names and their SHA-256; `command` reproduces the result. */
bool bl_page_write(FILE *out, const bl_page *page, const cJSON *hashes, const char *command,
                   bl_error *error);

void bl_page_free(bl_page *page);

#endif
