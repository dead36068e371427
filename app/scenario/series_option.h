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
} bl_series_option;

/* Does not open the file. It must be freed even if this fails. */
bool bl_series_option_parse(bl_series_option *option, const char *text, bl_error *error);
void bl_series_option_free(bl_series_option *option);

/* The length of the path with which the text begins; 0 if it is a number. */
size_t bl_series_path_length(const char *text);

#endif
