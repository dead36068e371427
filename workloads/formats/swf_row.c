#include "workloads/formats/swf_row.h"

#include <math.h>

#include "base/units.h"

/* Reads the field that starts at `text` into its place, and returns its end. Nearly every field is
 * a short integer, whose value is known by the time that its end is found. */
static char *read_field(char *text, bl_swf_row *row, size_t field)
{
    row->starts[field] = text;
    if (text[0] == '-' && text[1] == '1' && text[2] == ' ') { /* "unknown", the commonest value */
        row->values[field] = -1;
        return row->ends[field] = text + 2;
    }
    char *digits = text + (*text == '-'), *end = digits;
    uint32_t number = 0;
    for (; *end >= '0' && *end <= '9'; end++)
        number = number * 10 + (uint32_t)(*end - '0');
    if (end > digits && end - digits <= BL_SWF_SHORT_DIGITS && (bl_swf_is_blank(*end) || !*end)) {
        row->values[field] = (double)(digits > text ? -(int64_t)number : (int64_t)number);
    } else {
        while (*end && !bl_swf_is_blank(*end))
            end++;
        row->unusual |= UINT32_C(1) << field;
        if (bl_scan_real(text, &row->values[field]) != end)
            row->values[field] = (double)NAN;
    }
    return row->ends[field] = end;
}

char *bl_swf_split(char *line, bl_swf_row *row)
{
    row->unusual = 0;
    for (size_t count = 0;; count++) {
        while (bl_swf_is_blank(*line))
            line++;
        if (!*line || bl_swf_starts_comment(*line)) {
            row->count = count;
            return *line ? line + 1 : NULL;
        }
        line = read_field(line, row, count < BL_SWF_FIELDS ? count : BL_SWF_FIELDS);
    }
}
