/* sacct's output as text: delimited or of fixed width, with a header or without. */
#include <string.h>

#include "base/csv_row.h"
#include "base/units.h"
#include "workloads/formats/sacct/layout.h"

enum {
    TITLE_LINES_MAX = 50
};

typedef struct table {
    bl_sacct_log log;
    bl_sacct_layout layout; /* has no columns until the header or first row */
    BL_VEC(char) ruler;     /* the dashes under the header, if widths are fixed */
    BL_VEC(char) joined;    /* a row that spans lines, or a fixed-width one padded */
    BL_VEC(bl_sacct_piece) pieces;
    bl_csv_row quoted;
    bl_sacct_row row;
    bool has_rows;
} table;

static bool has(const bl_sacct_layout *layout, bl_sacct_field field)
{
    for (size_t i = 0; i < layout->count; i++)
        if (layout->columns[i].field == field)
            return true;
    return false;
}

static const char *missing_column(const bl_sacct_layout *layout)
{
    if (!has(layout, BL_SACCT_SUBMIT))
        return "submit time (Submit)";
    if (!has(layout, BL_SACCT_ELAPSED) && !has(layout, BL_SACCT_ELAPSED_RAW) &&
        !(has(layout, BL_SACCT_START) && has(layout, BL_SACCT_END)))
        return "run time (Elapsed, or Start and End)";
    if (!has(layout, BL_SACCT_CPUS) && !has(layout, BL_SACCT_REQ_CPUS) &&
        !has(layout, BL_SACCT_ALLOC_TRES) && !has(layout, BL_SACCT_REQ_TRES))
        return "size (NCPUS or AllocTRES)";
    if (!has(layout, BL_SACCT_ID) && !has(layout, BL_SACCT_RAW_ID))
        return "id (JobID), which tells jobs from steps";
    return NULL;
}

static bool adopt_layout(table *t, const bl_sacct_layout *layout, bl_error *error)
{
    t->layout = *layout;
    t->ruler.count = 0;
    t->has_rows = false;
    bl_sacct_row_clear(&t->row);
    const char *missing = missing_column(layout);
    if (!missing)
        return true;
    bl_error_set(error, "a replay needs each job's %s, and there is no such column", missing);
    return bl_sacct_ask_for_export(t->log.builder, error);
}

static bool add_piece(table *t, char *start, char *end, bl_error *error)
{
    return bl_vec_push(&t->pieces, ((bl_sacct_piece){start, end}), error);
}

static void remove_padding(table *t)
{
    for (size_t i = 0; i < t->layout.padding && t->pieces.count > t->layout.count; i++) {
        const bl_sacct_piece *last = &t->pieces.items[t->pieces.count - 1];
        t->pieces.count -= last->start == last->end;
    }
}

static bool split(table *t, char *line, size_t length, bl_error *error)
{
    const char *delimiter = t->layout.delimiter;
    size_t width = strlen(delimiter);
    char *end = line + length;
    t->pieces.count = 0;
    for (char *at = line; at <= end;) {
        char *stop =
            width == 1 ? memchr(at, *delimiter, (size_t)(end - at)) : strstr(at, delimiter);
        stop = stop ? stop : end;
        if (!add_piece(t, at, stop, error))
            return false;
        if (stop == end)
            break;
        at = stop + width;
    }
    remove_padding(t);
    return true;
}

/* Appends to `joined`, which always ends in a NUL. */
static bool join(table *t, const char *text, size_t length, bl_error *error)
{
    if (!bl_vec_reserve(&t->joined, t->joined.count + length + 1, error))
        return false;
    memcpy(t->joined.items + t->joined.count, text, length);
    t->joined.count += length;
    t->joined.items[t->joined.count] = '\0';
    return true;
}

static bool refuse_row(const table *t, size_t count, bl_error *error)
{
    bl_error_set(error, "the row has %s for %s, %s", bl_human_tally((double)count, "field").text,
                 bl_human_tally((double)t->layout.count, "column").text,
                 count < t->layout.count ? "so it is cut short or is no part of the table"
                                         : "and it is not clear which of them hold the delimiter");
    return bl_sacct_ask_for_export(t->log.builder, error);
}

static bool has_text_among(const bl_sacct_layout *layout, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (layout->columns[i].shape == BL_SACCT_TEXT)
            return true;
    return false;
}

static bool starts_like_row(const table *t)
{
    const bl_sacct_piece *first = t->pieces.items;
    return t->pieces.count > 1 && first->end > first->start &&
           bl_sacct_fits(t->layout.columns[0].shape, first->start,
                         (size_t)(first->end - first->start));
}

/* Adds lines to a row that has a line break in its free text. */
static bool complete_row(table *t, char *line, size_t length, bl_error *error)
{
    size_t found = t->pieces.count;
    t->joined.count = 0;
    if (!has_text_among(&t->layout, found))
        return refuse_row(t, found, error);
    if (!join(t, line, length, error))
        return false;
    for (size_t count = found; count < t->layout.count; count += t->pieces.count - 1) {
        if (!bl_text_read_line(t->log.builder->text, &line, &length, error) ||
            (line && !split(t, line, length, error)))
            return false;
        if (!line || t->joined.count > BL_LINE_MAX ||
            (t->pieces.count >= t->layout.count && starts_like_row(t)))
            return refuse_row(t, found, error);
        if (!join(t, " ", 1, error) || !join(t, line, length, error))
            return false;
    }
    return split(t, t->joined.items, t->joined.count, error);
}

/* Replaces the pieces by the cells of a spreadsheet's row, unless its quotes are just text. */
static bool unquote(table *t, char *line, size_t length, bool *unquoted, bl_error *error)
{
    bl_csv_row *row = &t->quoted;
    bl_csv_row_start(row, *t->layout.delimiter);
    if (!bl_csv_row_feed(row, line, length, error))
        return false;
    if (row->malformed)
        return true;
    while (line && !row->complete && !row->malformed)
        if (!bl_text_read_line(t->log.builder->text, &line, &length, error) ||
            (line && !bl_csv_row_feed(row, line, length, error)))
            return bl_sacct_blame(t->log.builder, error);
    if (!row->complete || row->malformed) {
        bl_error_set(error, "a quoted cell is not closed");
        return bl_sacct_ask_for_export(t->log.builder, error);
    }
    *unquoted = true;
    t->pieces.count = 0;
    size_t count = BL_MAX(bl_csv_row_width(row), BL_MIN(row->cells.count, t->layout.count));
    for (size_t i = 0; i < count; i++) {
        char *cell = row->bytes.items + row->cells.items[i];
        if (!add_piece(t, cell, cell + strlen(cell), error))
            return false;
    }
    return count == t->layout.count || refuse_row(t, count, error);
}

/* Takes one piece for each column. */
static bool add_row(table *t, bl_error *error)
{
    for (size_t i = 0; i < t->layout.count; i++) {
        bl_sacct_piece cell = t->pieces.items[i];
        while (cell.start < cell.end && *cell.start == ' ')
            cell.start++;
        while (cell.end > cell.start && cell.end[-1] == ' ')
            cell.end--;
        *cell.end = '\0';
        t->row.cells[t->layout.columns[i].field] = cell.start;
    }
    t->has_rows = true;
    const char *id = t->row.cells[BL_SACCT_ID];
    if (!*id || (*id >= '0' && *id <= '9'))
        return bl_sacct_add_row(&t->log, &t->row, error);
    bl_error_set(
        error, "JobID: '%.60s' is not a job's id; remove lines that are no part of the table", id);
    return bl_sacct_blame(t->log.builder, error);
}

static bool read_delimited(table *t, char *line, size_t length, bl_error *error)
{
    const bl_sacct_layout *layout = &t->layout;
    bl_builder *builder = t->log.builder;
    bool unquoted = false;
    if (layout->quotes && memchr(line, '"', length) && !unquote(t, line, length, &unquoted, error))
        return false;
    if (!unquoted && !split(t, line, length, error))
        return false;
    if (t->pieces.count < layout->count) {
        if (t->has_rows && layout->columns[layout->count - 1].shape == BL_SACCT_TEXT &&
            !starts_like_row(t))
            return bl_builder_adjust(builder, "continued_text",
                                     "a further line of the last column's text, left out", error);
        if (!complete_row(t, line, length, error))
            return false;
    }
    bl_sacct_match match = t->pieces.count > layout->count
                               ? bl_sacct_join_pieces(layout, t->pieces.items, t->pieces.count)
                               : BL_SACCT_MATCHED;
    if (match == BL_SACCT_UNMATCHED || t->pieces.count < layout->count)
        return refuse_row(t, t->pieces.count, error);
    return (match == BL_SACCT_MATCHED ||
            bl_builder_adjust(builder, "text_split_guessed",
                              "it is not clear which column of free text holds the delimiter",
                              error)) &&
           add_row(t, error);
}

/* sacct ends a value that is too long for its column in '+'. */
static bool check_cut(const table *t, const bl_sacct_column *column, bool *cut_name,
                      bl_error *error)
{
    bl_sacct_field field = column->field;
    *cut_name |= field == BL_SACCT_USER || field == BL_SACCT_ACCOUNT ||
                 field == BL_SACCT_PARTITION || field == BL_SACCT_QOS;
    bool is_value =
        (field >= BL_SACCT_SUBMIT && field <= BL_SACCT_TOTAL_CPU) || field == BL_SACCT_CONSTRAINTS;
    const bl_sacct_piece *cell = &t->pieces.items[t->pieces.count - 1];
    size_t length = (size_t)(cell->end - cell->start);
    if (field == BL_SACCT_LIMIT && *cell->start == 'P') { /* Partition_Limit */
        memset(cell->start, ' ', length);
        return true;
    }
    if (!is_value && (field != BL_SACCT_ID || strcspn(cell->start, ".[") < length))
        return true;
    bl_error_set(error, "%s: sacct cut '%.*s' to fit its column", column->name, (int)length,
                 cell->start);
    return bl_sacct_ask_for_export(t->log.builder, error);
}

static bool read_fixed(table *t, const char *line, size_t length, bl_error *error)
{
    t->joined.count = t->pieces.count = 0;
    bool ok = join(t, line, length, error), cut_name = false;
    while (ok && t->joined.count <= t->ruler.count)
        ok = join(t, " ", 1, error);
    size_t at = 0;
    for (size_t i = 0; ok && i < t->layout.count; i++) {
        at += strspn(t->ruler.items + at, " ");
        char *start = t->joined.items + at;
        at += strspn(t->ruler.items + at, "-");
        char *end = t->joined.items + at;
        if (*end != ' ' || end == start) {
            bl_error_set(error, "the row does not line up with the dashes under the header");
            return bl_sacct_ask_for_export(t->log.builder, error);
        }
        ok = add_piece(t, start, end, error) &&
             (end[-1] != '+' || check_cut(t, &t->layout.columns[i], &cut_name, error));
    }
    return ok &&
           (!cut_name ||
            bl_builder_adjust(t->log.builder, "cut_name",
                              "sacct cut a name short, so different ones may be merged", error)) &&
           add_row(t, error);
}

static bool keep_ruler(table *t, const char *line, size_t length, bl_error *error)
{
    if (!bl_vec_reserve(&t->ruler, length + 1, error))
        return false;
    memcpy(t->ruler.items, line, length + 1);
    t->ruler.count = length;
    return true;
}

static bool find_headless_layout(const table *t, bl_sacct_layout *layout, const char *line,
                                 size_t length)
{
    const char *names = t->log.builder->options->columns;
    return names ? bl_sacct_layout_from_names(layout, names, line, length)
                 : bl_sacct_layout_from_xdmod(layout, line, length);
}

static bool refuse_file(const table *t, bl_error *error)
{
    t->log.builder->line = 1;
    bl_error_set(
        error, t->log.builder->options->columns
                   ? "no row has the columns that --columns names; give the list that sacct -o had"
                   : "there is no header; name the columns with --columns JobID,User,...");
    return bl_sacct_ask_for_export(t->log.builder, error);
}

static bool read_line(table *t, char *line, size_t length, bl_error *error)
{
    if (!line[strspn(line, " \t,;|\"")])
        return true;
    bl_sacct_layout found;
    char first = line[strspn(line, " \"")];
    if ((first < '0' || first > '9') && bl_sacct_layout_from_header(&found, line, length))
        return adopt_layout(t, &found, error);
    if (t->layout.count == 0) {
        if (!find_headless_layout(t, &found, line, length))
            return t->log.builder->line < TITLE_LINES_MAX || refuse_file(t, error);
        if (!adopt_layout(t, &found, error))
            return false;
    }
    if (*t->layout.delimiter == ' ' && !line[strspn(line, "- ")])
        return keep_ruler(t, line, length, error);
    return t->ruler.count ? read_fixed(t, line, length, error)
                          : read_delimited(t, line, length, error);
}

static bool read_lines(table *t, bl_error *error)
{
    bl_builder *builder = t->log.builder;
    for (;;) {
        char *line;
        size_t length;
        if (!bl_text_read_line(builder->text, &line, &length, error))
            return false;
        if (!line)
            return t->layout.count > 0 || refuse_file(t, error);
        builder->line = bl_text_line_number(builder->text);
        if (!read_line(t, line, length, error))
            return false;
        /* What starts with a digit above the table is a misunderstood row, not a title. */
        if (t->layout.count == 0 && *line >= '0' && *line <= '9' && strchr(line, '|'))
            return refuse_file(t, error);
    }
}

static bool read_table(bl_builder *builder, bl_error *error)
{
    table t = {.log = {.builder = builder}};
    bool ok = read_lines(&t, error);
    bl_sacct_log_free(&t.log);
    free(t.ruler.items);
    free(t.joined.items);
    free(t.pieces.items);
    bl_csv_row_free(&t.quoted);
    return ok;
}

static bool recognise_table(const char *start)
{
    bl_sacct_layout layout;
    for (size_t lines = 0; *start && *start != '{' && lines < TITLE_LINES_MAX; lines++) {
        size_t length = strcspn(start, "\r\n");
        if (bl_sacct_layout_from_header(&layout, start, length) ||
            bl_sacct_layout_from_xdmod(&layout, start, length))
            return true;
        start += length + strspn(start + length, "\r\n");
    }
    return false;
}

const bl_reader bl_sacct_reader = {
    .component = {.name = "sacct", .summary = "Slurm's sacct output, delimited or of fixed width"},
    .counts_threads = true,
    .recognise = recognise_table,
    .read = read_table,
};
