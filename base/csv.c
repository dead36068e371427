#include "base/csv.h"

#include <ctype.h>
#include <string.h>

#include "base/csv_row.h"
#include "base/mangled.h"
#include "base/suggest.h"
#include "base/units.h"

#define USUAL_SEPARATORS ",;\t|"
#define IGNORED_IN_NAMES " \t_"

enum {
    TITLE_LINES_MAX = 100,
    COLUMNS_MAX = 2000,
    NUMBER_SIZE = 128,
};

struct bl_csv {
    bl_text *text;
    bool owns_text, can_go_on;
    char separator;
    char decimal_mark; /* 0 until a number has shown it */
    bl_csv_row header, row;
    size_t header_matches; /* of the required names, while the header is sought */
    size_t column_count;
    size_t line, unread_number;
};

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, IGNORED_IN_NAMES);
        b += strspn(b, IGNORED_IN_NAMES);
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

static size_t find_cell(const bl_csv_row *row, const char *name)
{
    for (size_t i = 0; i < row->cells.count; i++)
        if (same_name(bl_csv_row_cell(row, i), name))
            return i;
    return BL_CSV_ABSENT;
}

static const char *first_missing(const bl_csv_row *row, const char *const *required)
{
    while (*required && find_cell(row, *required) != BL_CSV_ABSENT)
        required++;
    return *required;
}

/* The line's first mark that is not part of a name, if the line has no usual separator; else 0. */
static char unusual_separator(const char *line, size_t length)
{
    char mark = 0;
    for (size_t i = 0; i < length; i++) {
        if (strchr(USUAL_SEPARATORS, line[i]))
            return 0;
        if (!mark && ispunct((unsigned char)line[i]) && !strchr("_%\"'()[]-.", line[i]))
            mark = line[i];
    }
    return mark;
}

/* Keeps the line as the header if, with some separator, it is more like one than any so far. */
static bool try_as_header(bl_csv *csv, const char *line, size_t length, const char *const *required,
                          bl_error *error)
{
    char separators[sizeof USUAL_SEPARATORS + 1] = USUAL_SEPARATORS;
    separators[strlen(USUAL_SEPARATORS)] = unusual_separator(line, length);
    for (const char *separator = separators; *separator; separator++) {
        bl_csv_row_start(&csv->row, *separator);
        if (!bl_csv_row_feed(&csv->row, line, length, error))
            return false;
        size_t matches = 0, width = bl_csv_row_width(&csv->row);
        for (const char *const *name = required; *name; name++)
            matches += find_cell(&csv->row, *name) != BL_CSV_ABSENT;
        if (!csv->row.complete || matches < csv->header_matches ||
            (matches == csv->header_matches && width <= csv->column_count))
            continue;
        bl_csv_row spare = csv->header;
        csv->header = csv->row;
        csv->row = spare;
        csv->header_matches = matches;
        csv->column_count = width;
        csv->separator = *separator;
        csv->line = csv->text ? bl_text_line_number(csv->text) : 0;
    }
    return true;
}

static bool refuse_missing(const bl_csv *csv, const char *const *required, bl_error *error)
{
    if (csv->column_count == 0)
        return bl_fail(error, "%s: the file has no header row", bl_text_name(csv->text));
    bl_suggestion suggestion = {.unknown = first_missing(&csv->header, required)};
    for (size_t i = 0; i < csv->column_count; i++)
        bl_suggestion_offer(&suggestion, bl_csv_column_name(csv, i));
    bl_error_set(error, "there is no column '%s' (the nearest is '%.60s'); the header needs",
                 suggestion.unknown, suggestion.nearest);
    for (const char *const *name = required; *name; name++)
        bl_error_append(error, " %s%s", *name, name[1] ? "," : "");
    return bl_csv_blame(csv, BL_CSV_ABSENT, error);
}

static bool check_header(const bl_csv *csv, bl_error *error)
{
    if (csv->column_count > COLUMNS_MAX)
        return bl_fail(error, "there are too many columns; the limit is %d", COLUMNS_MAX);
    for (size_t i = 0; i < csv->column_count; i++) {
        const char *name = bl_csv_column_name(csv, i);
        if (name[strspn(name, IGNORED_IN_NAMES)] && bl_csv_column(csv, name) != i)
            return bl_fail(error, "two columns are named '%.60s'; rename or remove one", name);
    }
    return true;
}

static bool has_header(const bl_csv *csv, const char *const *required)
{
    return csv->column_count > 0 && !first_missing(&csv->header, required);
}

static bool find_header(bl_csv *csv, const char *const *required, bl_error *error)
{
    for (size_t tried = 0; tried <= TITLE_LINES_MAX; tried++) {
        char *line;
        size_t length;
        if (!bl_text_read_line(csv->text, &line, &length, error))
            return false;
        if (!line)
            break;
        if (!try_as_header(csv, line, length, required, error))
            return false;
        if (has_header(csv, required))
            return check_header(csv, error) || bl_csv_blame(csv, BL_CSV_ABSENT, error);
    }
    return refuse_missing(csv, required, error);
}

bool bl_csv_recognise(const char *start, const char *const *required)
{
    bl_csv csv = {0};
    bl_error ignored;
    bool found = false;
    for (size_t tried = 0; tried <= TITLE_LINES_MAX && *start && !found; tried++) {
        size_t length = strcspn(start, "\r\n");
        found =
            try_as_header(&csv, start, length, required, &ignored) && has_header(&csv, required);
        start += length;
        start += *start == '\r';
        start += *start == '\n';
    }
    bl_csv_row_free(&csv.header);
    bl_csv_row_free(&csv.row);
    return found;
}

bl_csv *bl_csv_open(bl_text *text, const char *const *required, bl_error *error)
{
    bl_csv *csv = bl_alloc(1, sizeof *csv, error);
    if (!csv)
        return NULL;
    csv->text = text;
    if (find_header(csv, required, error))
        return csv;
    bl_csv_close(csv);
    return NULL;
}

bl_csv *bl_csv_open_file(const char *path, const char *const *required, bl_error *error)
{
    bl_text *text = bl_text_open(path, error);
    bl_csv *csv = text ? bl_csv_open(text, required, error) : NULL;
    if (csv)
        csv->owns_text = true;
    else
        bl_text_close(text);
    return csv;
}

/* The separator is the one that cuts the first line into the most cells. */
static bool supply_header(bl_csv *csv, const char *names, bl_error *error)
{
    static const char *const any[] = {NULL};
    const char *line = bl_text_peek(csv->text);
    line += strspn(line, "\r\n");
    csv->separator = ',';
    if (!try_as_header(csv, line, strcspn(line, "\r\n"), any, error))
        return false;
    bl_csv_row_start(&csv->header, ',');
    if (!bl_csv_row_feed(&csv->header, names, strlen(names), error))
        return false;
    csv->column_count = csv->header.cells.count;
    return check_header(csv, error);
}

bl_csv *bl_csv_open_headless(bl_text *text, const char *names, bl_error *error)
{
    bl_csv *csv = bl_alloc(1, sizeof *csv, error);
    if (!csv)
        return NULL;
    csv->text = text;
    if (supply_header(csv, names, error))
        return csv;
    bl_csv_close(csv);
    return NULL;
}

void bl_csv_close(bl_csv *csv)
{
    if (!csv)
        return;
    if (csv->owns_text)
        bl_text_close(csv->text);
    bl_csv_row_free(&csv->header);
    bl_csv_row_free(&csv->row);
    free(csv);
}

size_t bl_csv_column(const bl_csv *csv, const char *name)
{
    return find_cell(&csv->header, name);
}

size_t bl_csv_column_count(const bl_csv *csv)
{
    return csv->column_count;
}

const char *bl_csv_column_name(const bl_csv *csv, size_t column)
{
    return bl_csv_row_cell(&csv->header, column);
}

size_t bl_csv_line(const bl_csv *csv)
{
    return csv->line;
}

const char *bl_csv_text(const bl_csv *csv, size_t column)
{
    return bl_csv_row_cell(&csv->row, column);
}

bool bl_csv_is_total(const bl_csv *csv, size_t id)
{
    static const char *const words[] = {"total",    "total:",     "totals",
                                        "subtotal", "grandtotal", "sum"};
    size_t first = 0;
    while (first < csv->column_count && !*bl_csv_text(csv, first))
        first++;
    const char *cell = bl_csv_text(csv, first);
    if (!isalpha((unsigned char)*cell) || (first != id && *bl_csv_text(csv, id)))
        return false;
    for (size_t i = 0; i < BL_COUNT(words); i++)
        if (same_name(cell, words[i]))
            return true;
    return false;
}

void bl_csv_locate(const bl_csv *csv, size_t column, bl_error *error)
{
    if (column != BL_CSV_ABSENT)
        bl_error_prefix(error, "column '%.60s'", bl_csv_column_name(csv, column));
    bl_error_prefix(error, "%s:%zu", bl_text_name(csv->text), csv->line);
}

/* Reads lines until they make a row. At the end of the file it is incomplete and of length 0. */
static bool read_quoted_row(bl_csv *csv, bl_error *error)
{
    bl_csv_row *row = &csv->row;
    bl_csv_row_start(row, csv->separator);
    while (!row->complete && !row->malformed && row->length <= BL_LINE_MAX) {
        char *line;
        size_t length;
        if (!bl_text_read_line(csv->text, &line, &length, error))
            return false;
        if (!line)
            break;
        if (!bl_csv_row_feed(row, line, length, error))
            return false;
    }
    return true;
}

static bool fits_header(const bl_csv *csv)
{
    return csv->row.cells.count >= csv->column_count &&
           bl_csv_row_width(&csv->row) <= csv->column_count;
}

/* For a row whose quotes make no sense. They may be just text: programs that write tabs or bars
 * seldom quote, and others quote only whole cells. In any case the next row is on the next line. */
static bool reread_as_one_line(bl_csv *csv, bl_error *error)
{
    const char *fault = csv->row.malformed ? "out of place" : "never closed";
    char *line;
    size_t length;
    bl_text_rewind(csv->text);
    bl_csv_row_start(&csv->row, csv->separator);
    bl_csv_row_ignore_quotes(&csv->row);
    if (!bl_text_read_line(csv->text, &line, &length, error) ||
        !bl_csv_row_feed(&csv->row, line, length, error))
        return false;
    bool opens_cell = *line == '"' || strstr(line, (char[]){csv->separator, '"', '\0'});
    if (fits_header(csv) && (!opens_cell || strchr("\t|", csv->separator)))
        return true;
    csv->can_go_on = true;
    bl_error_set(error, "a quote is %s; put the whole cell in quotes and double any inside it",
                 fault);
    return bl_csv_blame(csv, BL_CSV_ABSENT, error);
}

static bool read_row(bl_csv *csv, bl_error *error)
{
    csv->line = bl_text_line_number(csv->text) + 1;
    bl_text_mark(csv->text);
    if (!read_quoted_row(csv, error))
        return false;
    bool is_one_line = bl_text_line_number(csv->text) == csv->line;
    return csv->row.length == 0 || (csv->row.complete && (is_one_line || fits_header(csv))) ||
           reread_as_one_line(csv, error);
}

static bool repeats_header(const bl_csv *csv)
{
    for (size_t i = 0; i < csv->column_count; i++)
        if (strcmp(bl_csv_text(csv, i), bl_csv_column_name(csv, i)) != 0)
            return false;
    return true;
}

bool bl_csv_next(bl_csv *csv, bool *found, bl_error *error)
{
    size_t width;
    csv->can_go_on = false;
    csv->unread_number = BL_CSV_ABSENT;
    do {
        if (!read_row(csv, error))
            return false;
        *found = csv->row.complete;
        width = bl_csv_row_width(&csv->row);
    } while (*found && (width == 0 || repeats_header(csv)));
    if (!*found || fits_header(csv))
        return true;
    csv->can_go_on = true;
    bl_error_set(error, "the row has %zu cells but the header has %zu; %s", csv->row.cells.count,
                 csv->column_count,
                 width > csv->column_count ? "quote any cell that holds the separator"
                                           : "complete or remove the row");
    return bl_csv_blame(csv, BL_CSV_ABSENT, error);
}

bool bl_csv_can_go_on(const bl_csv *csv)
{
    return csv->can_go_on;
}

/* Whether the mark could be separating thousands, as in 1,234 or 12.500. */
static bool could_group_thousands(const char *number, const char *mark)
{
    number += strspn(number, " +-");
    size_t before = strspn(number, "0123456789");
    return *number != '0' && before >= 1 && before <= 3 && number + before == mark &&
           strspn(mark + 1, "0123456789") == 3;
}

/* A file keeps to one decimal mark. Until that is known, a number that can be read in two ways must
 * have the mark that goes with the separator. */
static bool check_decimal_mark(bl_csv *csv, const char *number, const char *mark, bl_error *error)
{
    char usual = csv->separator == ';' ? ',' : '.';
    if (csv->decimal_mark && *mark != csv->decimal_mark)
        return bl_fail(error, "'%.60s' is ambiguous, as earlier numbers have the decimal mark '%c'",
                       number, csv->decimal_mark);
    if (!csv->decimal_mark && *mark != usual && could_group_thousands(number, mark))
        return bl_fail(error,
                       "'%.60s' is ambiguous; save numbers without thousands separators, and with "
                       "the decimal mark '%c'",
                       number, usual);
    csv->decimal_mark = *mark;
    return true;
}

/* The cell, with a decimal point in place of a decimal comma, or NULL. */
static const char *number_in(bl_csv *csv, size_t column, char copy[NUMBER_SIZE], bl_error *error)
{
    const char *cell = bl_csv_text(csv, column);
    if (!*cell) {
        bl_error_set(error, "the cell is empty; give a value");
        return NULL;
    }
    const char *mark = csv->separator == ',' ? NULL : strpbrk(cell, ".,");
    if (!mark || strpbrk(mark + 1, ".,") || strlen(cell) >= NUMBER_SIZE)
        return cell;
    if (!check_decimal_mark(csv, cell, mark, error))
        return NULL;
    memcpy(copy, cell, strlen(cell) + 1);
    copy[mark - cell] = '.';
    return copy;
}

/* `number` is what number_in gave. If it has thousands marks, they are the better explanation. */
static bool blame_number(bl_csv *csv, size_t column, const char *number, bl_error *error)
{
    if (number)
        (void)bl_check_thousands_marks(bl_csv_text(csv, column), error);
    csv->unread_number = column;
    return bl_csv_blame(csv, column, error);
}

size_t bl_csv_unread_number(const bl_csv *csv)
{
    return csv->unread_number;
}

bool bl_csv_real(bl_csv *csv, size_t column, double *value, bl_error *error)
{
    char copy[NUMBER_SIZE];
    const char *number = number_in(csv, column, copy, error);
    return (number && bl_parse_real(number, value, error)) ||
           blame_number(csv, column, number, error);
}

/* Integers, durations and sizes are all 64-bit counts. */
static bool read_count(bl_csv *csv, size_t column,
                       bool (*parse)(const char *, int64_t *, bl_error *), int64_t *value,
                       bl_error *error)
{
    char copy[NUMBER_SIZE];
    const char *number = number_in(csv, column, copy, error);
    return (number && parse(number, value, error)) || blame_number(csv, column, number, error);
}

bool bl_csv_integer(bl_csv *csv, size_t column, int64_t *value, bl_error *error)
{
    return read_count(csv, column, bl_parse_integer, value, error);
}

bool bl_csv_duration(bl_csv *csv, size_t column, bl_time *value, bl_error *error)
{
    return read_count(csv, column, bl_parse_duration, value, error);
}

bool bl_csv_size(bl_csv *csv, size_t column, int64_t *bytes, bl_error *error)
{
    return read_count(csv, column, bl_parse_size, bytes, error);
}
