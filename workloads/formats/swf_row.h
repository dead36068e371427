/* One line of an SWF file, cut into fields at blanks. */
#ifndef BL_WORKLOADS_FORMATS_SWF_ROW_H
#define BL_WORKLOADS_FORMATS_SWF_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BL_SWF_FIELDS = 18,
    BL_SWF_SHORT_DIGITS = 9
};

/* It points into the line. Any fields past the standard ones overwrite each other in the last
 * place. */
typedef struct bl_swf_row {
    char *starts[BL_SWF_FIELDS + 1], *ends[BL_SWF_FIELDS + 1];
    double values[BL_SWF_FIELDS + 1]; /* NaN where the text is no number */
    uint32_t unusual; /* a bit for each field that is not an integer of up to BL_SWF_SHORT_DIGITS */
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

/* Returns the comment that ends the line, without its mark, or NULL if there is none. */
char *bl_swf_split(char *line, bl_swf_row *row);

/* Ends the field with a NUL, in place. */
static inline char *bl_swf_text(const bl_swf_row *row, size_t field)
{
    *row->ends[field] = '\0';
    return row->starts[field];
}

#endif
