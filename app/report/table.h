/* Text for terminals: aligned tables and wrapped paragraphs, within 100 columns. */
#ifndef BL_APP_REPORT_TABLE_H
#define BL_APP_REPORT_TABLE_H

#include <stdio.h>

#include "base/json.h"
#include "base/units.h"

#define BL_TERMINAL_WIDTH 100
#define BL_COLUMNS_MAX 32

/* One column of a table whose rows are JSON objects. */
typedef struct bl_column {
    const char *title;
    const char *path;
    bl_label (*show)(double value); /* NULL for text, which is aligned left */
    bool optional;                  /* left out when no row has a value other than 0 */

    /* For a page, which explains each column of numbers. Any may be NULL. */
    const char *full_title; /* where `title` is cut short, or leans on its neighbour */
    const char *metric;     /* the path of the metric that it shows, if that is not `path` */
    const char *meaning;    /* what it shows, if that is no metric; without the last full stop */
} bl_column;

/* `columns` ends with {0}. A first cell that is too wide gets a line of its own. */
void bl_print_table(FILE *out, const bl_column *columns, const cJSON *rows);

bool bl_any_row_has(const cJSON *rows, const char *path);

/* Whether the column is to be shown for these rows. A cell may be an object with a "mean". */
bool bl_column_is_shown(const bl_column *column, const cJSON *rows);

/* Continues a line that has reached `column`, and indents further lines by `indent`. */
void bl_print_wrapped(FILE *out, const char *text, size_t column, size_t indent);
void bl_print_wrapped_at(FILE *out, const char *text, size_t column, size_t indent, size_t margin);
void bl_print_paragraph(FILE *out, const char *format, ...) BL_PRINTF(2, 3);

/* An indented line that is never wrapped, for something that is to be copied. */
void bl_print_verbatim(FILE *out, const char *text);

/* "label    value" on a line of its own. */
void bl_print_fact(FILE *out, const char *label, const char *format, ...) BL_PRINTF(3, 4);

#endif
