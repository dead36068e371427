#include "workloads/formats/sacct/layout.h"

#include <string.h>

#define XDMOD_COLUMNS                                                                              \
    "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End,"   \
    "Elapsed,ExitCode,State,NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,"     \
    "JobName"

enum {
    NAMES_WITH_ID = 2,    /* known names that make a line a header, if one is the job's id */
    NAMES_WITHOUT_ID = 6, /* and otherwise */
};

static bool is_in_word(char c)
{
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           (c && strchr("_.+- \"", c));
}

/* Takes the delimiter to be whatever lies between the first two words, or a blank if only blanks
 * divide them. */
static void guess_delimiter(bl_sacct_layout *layout, const char *at, const char *end)
{
    while (at < end && !is_in_word(*at))
        at++;
    while (at < end && is_in_word(*at))
        at++;
    size_t length = 0;
    while (at < end && !is_in_word(*at) && length + 1 < sizeof layout->delimiter)
        layout->delimiter[length++] = *at++;
    if (length == 0)
        layout->delimiter[length++] = ' ';
    layout->delimiter[length] = '\0';
}

static const char *piece_end(const char *at, const char *end, const char *delimiter)
{
    const char *found = memmem(at, (size_t)(end - at), delimiter, strlen(delimiter));
    return found ? found : end;
}

static bool name_columns(bl_sacct_layout *layout, const char *at, const char *end,
                         const char *delimiter)
{
    layout->count = layout->padding = 0;
    for (size_t count = 0; count < BL_SACCT_COLUMNS_MAX;) {
        const char *stop = piece_end(at, end, delimiter);
        if (stop > at || *delimiter != ' ')
            layout->columns[count++] = bl_sacct_find_column(at, (size_t)(stop - at));
        if (stop > at)
            layout->count = count;
        layout->padding = count - layout->count;
        if (stop == end)
            return layout->count > 0;
        at = stop + strlen(delimiter);
    }
    return false;
}

static bool is_spreadsheet_separator(const char *delimiter)
{
    return !delimiter[1] && strchr(",;\t", *delimiter);
}

bool bl_sacct_layout_from_header(bl_sacct_layout *layout, const char *line, size_t length)
{
    guess_delimiter(layout, line, line + length);
    if (!name_columns(layout, line, line + length, layout->delimiter))
        return false;
    layout->quotes = is_spreadsheet_separator(layout->delimiter) ||
                     (!layout->delimiter[1] && memchr(line, '"', length));
    size_t known = 0;
    bool has_id = false;
    for (size_t i = 0; i < layout->count; i++) {
        known += layout->columns[i].name != NULL;
        has_id |= layout->columns[i].field <= BL_SACCT_RAW_ID;
    }
    return known >= (has_id ? NAMES_WITH_ID : NAMES_WITHOUT_ID);
}

bool bl_sacct_may_span(const bl_sacct_layout *layout, size_t column)
{
    bl_sacct_shape shape = layout->columns[column].shape;
    return bl_sacct_is_free_text(shape) ||
           (*layout->delimiter == ',' && (shape == BL_SACCT_LIST || shape == BL_SACCT_FLAG_LIST));
}

/* Whether the row has a piece for each column, and those before any free text look right. */
static bool fits_row(bl_sacct_layout *layout, const char *at, const char *end)
{
    bool anchored = true;
    for (size_t i = 0; i < layout->count; i++) {
        const char *stop = piece_end(at, end, layout->delimiter);
        at += at < stop && *at == '"';
        bl_sacct_shape shape = layout->columns[i].shape;
        anchored &= !bl_sacct_may_span(layout, i);
        if (anchored && *at != '"' && !bl_sacct_fits(shape, at, (size_t)(stop - at)))
            return false;
        if (stop == end)
            return i + 1 == layout->count;
        at = stop + strlen(layout->delimiter);
    }
    layout->padding = at == end;
    return true;
}

bool bl_sacct_layout_from_names(bl_sacct_layout *layout, const char *names, const char *row,
                                size_t length)
{
    if (!name_columns(layout, names, names + strlen(names), ","))
        return false;
    guess_delimiter(layout, row, row + length);
    for (const char *other = "|\t;,"; !fits_row(layout, row, row + length); other++) {
        if (!*other)
            return false;
        layout->delimiter[0] = *other;
        layout->delimiter[1] = '\0';
    }
    layout->quotes = is_spreadsheet_separator(layout->delimiter);
    return true;
}

bool bl_sacct_layout_from_xdmod(bl_sacct_layout *layout, const char *row, size_t length)
{
    /* The colons are those of its times, and rule out a row of empty cells or of bare numbers. */
    if (!memchr(row, ':', length) ||
        !bl_sacct_layout_from_names(layout, XDMOD_COLUMNS, row, length))
        return false;
    const char *id_end = piece_end(row, row + length, layout->delimiter);
    return !memchr(row, ' ', (size_t)(id_end - row)) && !memchr(row, '\t', (size_t)(id_end - row));
}
