#include "app/report/table.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"

enum {
    GAP = 2,
    NARROWEST_FIRST_COLUMN = 6,
    FACT_INDENT = 20
};

/* Names come from users' files, whose control characters must not drive the terminal. */
static void put_text(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc((unsigned char)text[i] < ' ' ? '?' : text[i], out);
}

static const char *cell_text(const bl_column *column, const cJSON *row, bl_label *room)
{
    if (!row)
        return column->title;
    if (!column->show)
        return bl_json_text(row, column->path);
    *room = column->show(bl_json_number(row, column->path));
    return room->text;
}

bool bl_any_row_has(const cJSON *rows, const char *path)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (bl_json_at(row, path))
            return true;
    }
    return false;
}

bool bl_column_is_shown(const bl_column *column, const cJSON *rows)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (fabs(bl_json_number(row, column->path)) > 0 || *bl_json_text(row, column->path) ||
            fabs(bl_json_number(bl_json_at(row, column->path), "mean")) > 0)
            return true;
    }
    return !column->optional;
}

static size_t column_width(const bl_column *column, const cJSON *rows)
{
    size_t width = bl_utf8_count(column->title);
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        bl_label room;
        size_t cell = bl_utf8_count(cell_text(column, row, &room));
        width = BL_MAX(width, cell);
    }
    return width;
}

/* A NULL row is the titles. A column of width 0 is not shown. */
static void print_row(FILE *out, const bl_column *columns, const size_t *widths, const cJSON *row)
{
    size_t blanks = 0; /* They are put off until the next text, so that no line ends in them. */
    for (size_t c = 0; c < BL_COLUMNS_MAX && columns[c].title; c++) {
        if (widths[c] == 0)
            continue;
        bl_label room;
        const char *text = cell_text(&columns[c], row, &room);
        size_t length = bl_utf8_count(text), padding = widths[c] - BL_MIN(length, widths[c]);
        if (*text) {
            fprintf(out, "%*s", (int)(blanks + (columns[c].show ? padding : 0)), "");
            put_text(out, text, strlen(text));
            blanks = 0;
        }
        blanks += GAP + (columns[c].show && *text ? 0 : padding);
        if (length > widths[c]) {
            fputc('\n', out);
            blanks = widths[c] + GAP;
        }
    }
    fputc('\n', out);
}

void bl_print_table(FILE *out, const bl_column *columns, const cJSON *rows)
{
    size_t widths[BL_COLUMNS_MAX] = {0}, others = 0;
    for (size_t c = 0; c < BL_COLUMNS_MAX && columns[c].title; c++) {
        widths[c] = bl_column_is_shown(&columns[c], rows) ? column_width(&columns[c], rows) : 0;
        others += c > 0 && widths[c] > 0 ? widths[c] + GAP : 0;
    }
    size_t room = others + NARROWEST_FIRST_COLUMN < BL_TERMINAL_WIDTH ? BL_TERMINAL_WIDTH - others
                                                                      : widths[0];
    widths[0] = BL_MIN(widths[0], room);
    print_row(out, columns, widths, NULL);
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        print_row(out, columns, widths, row);
    }
}

void bl_print_wrapped(FILE *out, const char *text, size_t column, size_t indent)
{
    bl_print_wrapped_at(out, text, column, indent, BL_TERMINAL_WIDTH);
}

void bl_print_wrapped_at(FILE *out, const char *text, size_t column, size_t indent, size_t margin)
{
    for (bool first = true; *(text += strspn(text, " ")); first = false) {
        size_t length = strcspn(text, " "), width = bl_utf8_count_within(text, length);
        if (!first && column + 1 + width > margin) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (!first) {
            fputc(' ', out);
            column++;
        }
        put_text(out, text, length);
        column += width;
        text += length;
    }
    fputc('\n', out);
}

static void print_formatted(FILE *out, size_t indent, const char *format, va_list arguments)
    BL_PRINTF(3, 0);

static void print_formatted(FILE *out, size_t indent, const char *format, va_list arguments)
{
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    bl_print_wrapped(out, text, indent, indent);
}

void bl_print_paragraph(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, 0, format, arguments);
    va_end(arguments);
}

void bl_print_verbatim(FILE *out, const char *text)
{
    fputs("    ", out);
    put_text(out, text, strlen(text));
    fputc('\n', out);
}

void bl_print_fact(FILE *out, const char *label, const char *format, ...)
{
    fprintf(out, "%-*s ", FACT_INDENT - 1, label);
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, FACT_INDENT, format, arguments);
    va_end(arguments);
}
