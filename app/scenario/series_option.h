/* The value of an option that is a number or a time series: X, or FILE[:key=value,...]. */
#ifndef BL_APP_SCENARIO_SERIES_OPTION_H
#define BL_APP_SCENARIO_SERIES_OPTION_H

#include <stddef.h>

#include "base/error.h"
#include "batchlab/time.h"

/* How a file's times are moved onto the log's. */
typedef enum bl_alignment {
    BL_ALIGN_NOT,
    BL_ALIGN_WEEK,  /* by whole weeks */
    BL_ALIGN_START, /* its first row to the log's first job */
} bl_alignment;

typedef struct bl_series_option {
    char *path; /* NULL for a number. It owns the memory of the other texts. */
    double number;
    double scale;
    const char *column, *timezone, *start; /* may be NULL */
    int alignment;                         /* bl_alignment */
    bl_time repeat;                        /* 0 if it does not */
    bl_time ahead;                         /* how long before its time each value is published */
    bool holds_last;
    bool is_power;     /* its values may have a unit, as in 600kW */
    bool is_announced; /* only for a power, whose `ahead` it makes BL_NEVER by default */
} bl_series_option;

/* Does not open the file. A power is a cap, whose changes may come with more or less notice. It
 * must be freed even if this fails. */
bool bl_series_option_parse(bl_series_option *option, const char *text, bool is_power,
                            bl_error *error);
void bl_series_option_free(bl_series_option *option);

/* The length of the path with which the text begins; 0 if it is a number. */
size_t bl_series_path_length(const char *text);

#endif
