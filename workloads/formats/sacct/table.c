/* sacct's output as text: delimited or of fixed width, with a header or without. */
#include <string.h>

#include "base/chars.h"
#include "base/csv_row.h"
#include "base/units.h"
#include "workloads/formats/sacct/fixed.h"
#include "workloads/formats/sacct/split.h"

enum {
    TITLE_LINES_MAX = 50
};

/* A row is held until the next begins, since its free text may go on in further lines. */
typedef struct held_row {
    bl_chars text;
    size_t line;    /* where it starts; 0 if no row is held */
    size_t pieces;  /* 0 until a further line makes it worth counting them */
    bool is_broken; /* it had enough pieces and yet was not whole, so it lasts until the next row */
} held_row;

typedef struct table {
    bl_sacct_log log;
    bl_sacct_layout layout; /* has no columns until the header or first row */
    bl_chars ruler;         /* the dashes under the header, if widths are fixed */
    held_row held;
    bl_sacct_pieces pieces;
    bl_csv_row quoted;
    bl_sacct_row row;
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
    bl_sacct_row_clear(&t->row);
    const char *missing = missing_column(layout);
    if (!missing)
        return true;
    bl_error_set(error, "a replay needs each job's %s, and there is no such column", missing);
    return bl_sacct_ask_for_export(t->log.builder, error);
}

static bool skip_row(const table *t, bl_error *error)
{
    (void)bl_sacct_blame(t->log.builder, error);
    return bl_builder_skip(t->log.builder, BL_BAD_ROW, error);
}

static bool skip_misfit(const table *t, size_t count, bl_error *error)
{
    bl_error_set(error, "the row has %s for %s, %s", bl_human_tally((double)count, "field").text,
                 bl_human_tally((double)t->layout.count, "column").text,
                 count < t->layout.count ? "so it is cut short or is no part of the table"
                                         : "and it is not clear which of them hold the delimiter");
    return skip_row(t, error);
}

/* Takes one piece for each column. */
static bool add_row(table *t, bl_error *error)
{
    for (size_t i = 0; i < t->layout.count; i++) {
        bl_sacct_piece cell = bl_sacct_trim(t->pieces.items[i]);
        *cell.end = '\0';
        t->row.cells[t->layout.columns[i].field] = cell.start;
    }
    const char *id = t->row.cells[BL_SACCT_ID];
    if (!*id || (*id >= '0' && *id <= '9'))
        return bl_sacct_add_row(&t->log, &t->row, error);
    bl_error_set(error, "JobID: '%.60s' is not a job's id, so the line is no part of the table",
                 id);
    return skip_row(t, error);
}

static bool hold(table *t, const char *text, size_t length, bl_error *error)
{
    return bl_chars_add_part(&t->held.text, text, length, error);
}

/* A name in the last column keeps only its first line, as the rest may be a footer. */
static void remove_line_breaks(table *t)
{
    bl_sacct_piece *last = &t->pieces.items[t->layout.count - 1];
    char *first_break = memchr(last->start, '\n', (size_t)(last->end - last->start));
    if (first_break && t->layout.columns[t->layout.count - 1].field == BL_SACCT_NAME)
        last->end = first_break;
    for (char *at = t->held.text.items; (at = strchr(at, '\n'));)
        *at = ' ';
}

static bool add_held_row(table *t, bl_error *error)
{
    const bl_sacct_layout *layout = &t->layout;
    if (!bl_sacct_split(layout, t->held.text.items, t->held.text.count, &t->pieces, error))
        return false;
    size_t count = t->pieces.count;
    bl_sacct_match match = count == layout->count ? BL_SACCT_MATCHED : BL_SACCT_UNMATCHED;
    if (count > layout->count && !bl_sacct_join_pieces(layout, &t->pieces, &match, error))
        return false;
    if (match == BL_SACCT_UNMATCHED)
        return skip_misfit(t, count, error);
    if (t->held.pieces > 0)
        remove_line_breaks(t);
    return (match == BL_SACCT_MATCHED ||
            bl_builder_adjust(t->log.builder, "text_split_guessed",
                              "it is not clear which column of free text holds the delimiter",
                              error)) &&
           add_row(t, error);
}

static bool release_row(table *t, bl_error *error)
{
    bl_builder *builder = t->log.builder;
    size_t line = builder->line;
    builder->line = t->held.line;
    bool ok = !t->held.line || add_held_row(t, error);
    builder->line = line;
    t->held.line = t->held.pieces = t->held.text.count = 0;
    t->held.is_broken = false;
    return ok;
}

/* Whether one of the first `count` columns is free text. */
static bool has_text_among(const bl_sacct_layout *layout, size_t count)
{
    for (size_t i = 0; i < BL_MIN(count, layout->count); i++)
        if (bl_sacct_is_free_text(layout->columns[i].shape))
            return true;
    return false;
}

static bool ends_in_text(const bl_sacct_layout *layout)
{
    return bl_sacct_is_free_text(layout->columns[layout->count - 1].shape);
}

static size_t count_held_pieces(table *t)
{
    if (t->held.pieces == 0)
        t->held.pieces = bl_sacct_count_pieces(&t->layout, t->held.text.items);
    return t->held.pieces;
}

/* Delimiters in free text can make the first line of a row seem the whole of it. */
static bool seems_whole(table *t, bool *is_whole, bl_error *error)
{
    bl_sacct_match match = BL_SACCT_UNMATCHED;
    bool ok =
        bl_sacct_split(&t->layout, t->held.text.items, t->held.text.count, &t->pieces, error) &&
        (t->pieces.count < t->layout.count ||
         bl_sacct_join_pieces(&t->layout, &t->pieces, &match, error));
    *is_whole = match != BL_SACCT_UNMATCHED;
    return ok;
}

/* Adds the line to the held row, if it goes on with that row's free text. */
static bool continue_row(table *t, const char *line, size_t length, bool *taken, bl_error *error)
{
    const bl_sacct_layout *layout = &t->layout;
    held_row *held = &t->held;
    *taken = false;
    if (!held->line || bl_sacct_starts_row(layout, line, true))
        return true;
    size_t pieces = count_held_pieces(t);
    bool is_short = pieces < layout->count, is_whole = false;
    if (!has_text_among(layout, pieces) || bl_sacct_starts_row(layout, line, is_short))
        return true;
    if (!is_short && !ends_in_text(layout) && !held->is_broken && !seems_whole(t, &is_whole, error))
        return false;
    if (is_whole || held->text.count + length >= BL_LINE_MAX)
        return true;
    *taken = true;
    held->is_broken |= !is_short;
    held->pieces = pieces + bl_sacct_count_pieces(layout, line) - 1;
    return hold(t, "\n", 1, error) && hold(t, line, length, error) &&
           (is_short || bl_builder_adjust(t->log.builder, "continued_text",
                                          "a further line of a row's free text", error));
}

/* Reads a spreadsheet's row, which starts with the line last read. If its quotes are just text, the
 * line is read again. */
static bool unquote(table *t, char **line, size_t length, bool *unquoted, bl_error *error)
{
    bl_text *text = t->log.builder->text;
    bl_csv_row *row = &t->quoted;
    bl_csv_row_start(row, *t->layout.delimiter);
    while (*line && row->length <= BL_LINE_MAX) {
        if (!bl_csv_row_feed(row, *line, length, error))
            return false;
        if (row->complete || row->malformed)
            break;
        if (!bl_text_read_line(text, line, &length, error))
            return false;
    }
    *unquoted = row->complete && row->cells.count >= t->layout.count &&
                bl_csv_row_width(row) <= t->layout.count;
    if (!*unquoted) {
        bl_text_rewind(text);
        return bl_text_read_line(text, line, &length, error);
    }
    t->pieces.count = 0;
    for (size_t i = 0; i < t->layout.count; i++) {
        char *cell = row->bytes.items + row->cells.items[i];
        if (!bl_vec_push(&t->pieces, ((bl_sacct_piece){cell, cell + strlen(cell)}), error))
            return false;
    }
    return true;
}

static bool read_delimited(table *t, char *line, size_t length, bl_error *error)
{
    bool is_taken;
    if (!continue_row(t, line, length, &is_taken, error))
        return false;
    if (is_taken)
        return true;
    if (!release_row(t, error) || (t->layout.quotes && memchr(line, '"', length) &&
                                   !unquote(t, &line, length, &is_taken, error)))
        return false;
    if (is_taken)
        return add_row(t, error);
    t->held.line = t->log.builder->line;
    return hold(t, line, length, error);
}

static bool read_fixed(table *t, const char *line, size_t length, bl_error *error)
{
    bl_builder *builder = t->log.builder;
    t->held.text.count = 0;
    bool ok = hold(t, line, length, error), has_cut_name;
    while (ok && t->held.text.count <= BL_MAX(t->ruler.count, length))
        ok = hold(t, " ", 1, error);
    if (!ok)
        return false;
    if (!bl_sacct_cut_fixed(&t->layout, t->ruler.items, t->held.text.items, length, &t->pieces,
                            error))
        return skip_row(t, error);
    if (!bl_sacct_check_cuts(&t->layout, &t->pieces, &has_cut_name, error)) {
        (void)bl_sacct_ask_for_export(builder, error);
        return bl_builder_skip(builder, BL_BAD_VALUE, error);
    }
    return (!has_cut_name ||
            bl_builder_adjust(builder, "cut_name",
                              "sacct cut a name short, so different ones may be merged", error)) &&
           add_row(t, error);
}

static bool keep_ruler(table *t, const char *line, size_t length, bl_error *error)
{
    t->ruler.count = 0;
    return bl_chars_add_part(&t->ruler, line, length, error);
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

/* A line of nothing but delimiters is a spreadsheet's empty row, or the end of a row of sacct's. */
static bool read_empty_line(table *t, const char *line, size_t length, bl_error *error)
{
    if (!t->held.line)
        return true;
    size_t pieces = bl_sacct_count_pieces(&t->layout, line);
    bool is_taken, is_short = count_held_pieces(t) < t->layout.count;
    return pieces >= t->layout.count || (pieces == 1 && !is_short) ||
           continue_row(t, line, length, &is_taken, error);
}

/* Whether what looks like a header is rather a line of a script, such as one that calls sacct. */
static bool is_in_free_text(const table *t, const bl_sacct_layout *header)
{
    const bl_sacct_layout *layout = &t->layout;
    if (!t->held.line || !has_text_among(layout, layout->count))
        return false;
    bool has_scripts = false;
    for (size_t i = 0; i < layout->count; i++)
        has_scripts |= layout->columns[i].shape == BL_SACCT_COMMAND;
    return missing_column(header) ||
           (has_scripts && strcmp(header->delimiter, layout->delimiter) != 0);
}

static bool read_line(table *t, char *line, size_t length, bl_error *error)
{
    if (!line[strspn(line, " \t,;|\"")])
        return read_empty_line(t, line, length, error);
    bl_sacct_layout found;
    char first = line[strspn(line, " \"")];
    if ((first < '0' || first > '9') && bl_sacct_layout_from_header(&found, line, length) &&
        !is_in_free_text(t, &found))
        return release_row(t, error) && adopt_layout(t, &found, error);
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
        bl_text_mark(builder->text);
        if (!bl_text_read_line(builder->text, &line, &length, error))
            return false;
        if (!line)
            return t->layout.count > 0 ? release_row(t, error) : refuse_file(t, error);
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
    free(t.held.text.items);
    free(t.pieces.items);
    bl_csv_row_free(&t.quoted);
    return ok;
}

static bool recognise_table(const char *start)
{
    bl_sacct_layout layout;
    for (size_t lines = 0; *start && *start != '{' && lines < TITLE_LINES_MAX; lines++) {
        size_t length = strcspn(start, "\r\n");
        bool is_swf_comment = strncmp(start, "; ", 2) == 0;
        if (!is_swf_comment && (bl_sacct_layout_from_header(&layout, start, length) ||
                                bl_sacct_layout_from_xdmod(&layout, start, length)))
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
