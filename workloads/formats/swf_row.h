/* One line of an SWF file, cut into fields at blanks. */
#ifndef BL_WORKLOADS_FORMATS_SWF_ROW_H
#define BL_WORKLOADS_FORMATS_SWF_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BL_SWF_FIELDS = 18,
    BL_SWF_PLACES = 52
};

/* Places past the standard fields are scratch. */
typedef struct bl_swf_row {
    char *starts[BL_SWF_PLACES], *ends[BL_SWF_PLACES];
    double values[BL_SWF_PLACES]; /* NaN where the text is no number */
    uint64_t unusual; /* a bit for each field that is not an integer of up to 8 digits */
    size_t count;     /* including any fields past the standard ones */
} bl_swf_row;

static inline bool bl_swf_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool bl_swf_starts_comment(char c)
{
    return c == ';' || c == '#';
}

/* `line` is from bl_text_read_line. Returns the comment that ends it, or NULL. */
char *bl_swf_split(char *line, size_t length, bl_swf_row *row);

/* Ends the field with a NUL, in place. */
static inline char *bl_swf_text(const bl_swf_row *row, size_t field)
{
    *row->ends[field] = '\0';
    return row->starts[field];
}

#endif
