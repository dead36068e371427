/* Reads a CSV of times and values, on the clock that the file itself has. */
#ifndef BL_APP_PREPARE_ENERGY_SERIES_FILE_H
#define BL_APP_PREPARE_ENERGY_SERIES_FILE_H

#include "app/scenario/series_option.h"
#include "base/zone.h"
#include "sim/power/series.h"

typedef enum bl_series_clock {
    BL_IN_UNIX_TIME,   /* from dates, or Unix seconds */
    BL_IN_LOG_TIME,    /* from seconds or durations */
    BL_IN_TIME_OF_DAY, /* from 08:00 and the like */
} bl_series_clock;

typedef struct bl_series_file {
    bl_series series;
    bl_series_clock clock;
    size_t rows;
    bl_time last_row, last_step; /* its time, and how long after the row before that is */
    bl_time longest_step;
    size_t longest_step_line;    /* of the row that ends it */
    size_t repeats, repeat_line; /* rows that overrule the one before, and the first of them */
} bl_series_file;

typedef struct bl_series_reading {
    const bl_zone *zone; /* of dates with no offset */
    double least;        /* of the values, once they are scaled */
    const char
        *usual_column; /* taken from among several, as `value` is, if the option names none */
} bl_series_reading;

/* The caller frees the series, even if this fails. */
bool bl_read_series_file(bl_series_file *file, const bl_series_option *option,
                         bl_series_reading reading, bl_error *error);

#endif
