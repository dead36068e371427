/* A report: one self-contained page, and its charts as files. */
#ifndef BL_APP_REPORT_HTML_PAGE_H
#define BL_APP_REPORT_HTML_PAGE_H

#include "app/report/chart/chart.h"
#include "app/report/heading.h"
#include "base/memory.h"

/* A table shows no more, and says so. */
#define BL_PAGE_ROWS_MAX 400

typedef struct bl_page_table {
    const char *title; /* NULL for the first, which follows the answer */
    const bl_column *columns;
    const cJSON *rows;
    const char *legend; /* may be NULL */
} bl_page_table;

typedef struct bl_page_figure {
    bl_chart chart;
    const cJSON *rows;
} bl_page_figure;

/* Start with `result` and the rest zero. It borrows all that it is given, but for
 * `owned` and tables' columns, which it copies. */
typedef struct bl_page {
    const cJSON *result; /* for its notes, scenario and input */
    bl_title title, subtitle;
    char answer[2048], remarks[2048]; /* the remarks follow it, in smaller type */
    cJSON *findings;                  /* texts that are listed between the two; may be NULL */
    BL_VEC(bl_page_table) tables;
    BL_VEC(bl_page_figure) figures;
    BL_VEC(const char *) series; /* the names that keep their colours, such as the policies */
    cJSON *owned;                /* an array of whatever was made for the page */
    bool out_of_memory;
} bl_page;

/* These report nothing: writing fails if one of them did. Empty tables and charts are left out. */
void bl_page_say(bl_page *page, const char *format, ...) BL_PRINTF(2, 3);
void bl_page_add_finding(bl_page *page, const char *text);
void bl_page_remark(bl_page *page, const char *sentence);
void bl_page_add_table(bl_page *page, bl_page_table table);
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
