#include "base/csv_row.h"

#include <string.h>

#include "base/csv_write.h"

static bool is_escaped(const char *cell)
{
    return *cell == '\'' && bl_csv_needs_apostrophe(cell);
}

static void take_cell(void *text, size_t length, void *context)
{
    bl_csv_row *row = context;
    bl_error ignored;
    size_t offset = row->bytes.count;
    if (!bl_vec_reserve(&row->bytes, offset + length + 1, &ignored) ||
        !bl_vec_push(&row->cells, offset, &ignored)) {
        row->out_of_memory = true;
        return;
    }
    char *cell = row->bytes.items + offset;
    if (length > 0)
        memcpy(cell, text, length);
    cell[length] = '\0';
    row->bytes.count += length + 1;
    if (is_escaped(cell))
        row->cells.items[row->cells.count - 1]++;
}

static void end_row(int ending, void *context)
{
    (void)ending;
    ((bl_csv_row *)context)->complete = true;
}

void bl_csv_row_start(bl_csv_row *row, char separator)
{
    if (!row->complete) {
        csv_free(&row->parser);
        csv_init(&row->parser, CSV_STRICT | CSV_REPALL_NL);
        csv_set_blk_size(&row->parser, 4096);
    }
    csv_set_delim(&row->parser, (unsigned char)separator);
    csv_set_quote(&row->parser, CSV_QUOTE);
    row->bytes.count = row->cells.count = row->length = 0;
    row->complete = row->malformed = false;
}

void bl_csv_row_ignore_quotes(bl_csv_row *row)
{
    csv_set_quote(&row->parser, '\0');
}

static bool is_padding(char letter, char separator)
{
    return (letter == ' ' || letter == '\t') && letter != separator;
}

/* Does what libcsv does to a line without quotes, in a third of its time. */
static bool split_plain_line(bl_csv_row *row, const char *line, size_t length, bl_error *error)
{
    if (!bl_vec_reserve(&row->bytes, length + 1, error))
        return false;
    char separator = (char)csv_get_delim(&row->parser), *text = row->bytes.items;
    memcpy(text, line, length);
    text[length] = separator;
    for (size_t first = 0, next; first <= length; first = next + 1) {
        while (is_padding(text[first], separator))
            first++;
        if (first == length && row->cells.count == 0)
            break;
        for (next = first; text[next] != separator;)
            next++;
        size_t end = next;
        while (end > first && is_padding(text[end - 1], separator))
            end--;
        text[end] = '\0';
        if (!bl_vec_push(&row->cells, first + is_escaped(text + first), error))
            return false;
    }
    row->bytes.count = row->length = length + 1;
    row->complete = true;
    return true;
}

bool bl_csv_row_feed(bl_csv_row *row, const char *line, size_t length, bl_error *error)
{
    if (row->length == 0 && !memchr(line, CSV_QUOTE, length))
        return split_plain_line(row, line, length, error);
    bool parsed = csv_parse(&row->parser, line, length, take_cell, end_row, row) == length &&
                  csv_parse(&row->parser, "\n", 1, take_cell, end_row, row) == 1;
    row->length += length + 1;
    row->malformed = !parsed && csv_error(&row->parser) == CSV_EPARSE;
    return ((parsed || row->malformed) && !row->out_of_memory) || bl_fail_memory(error);
}

const char *bl_csv_row_cell(const bl_csv_row *row, size_t position)
{
    return position < row->cells.count ? row->bytes.items + row->cells.items[position] : "";
}

size_t bl_csv_row_width(const bl_csv_row *row)
{
    size_t width = row->cells.count;
    while (width > 0 && !*bl_csv_row_cell(row, width - 1))
        width--;
    return width;
}

void bl_csv_row_free(bl_csv_row *row)
{
    csv_free(&row->parser);
    free(row->bytes.items);
    free(row->cells.items);
    *row = (bl_csv_row){0};
}
