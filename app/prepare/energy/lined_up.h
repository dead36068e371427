/* From an option's value, X or FILE[:key=value,...], to a series on the clock of a run. */
#ifndef BL_APP_PREPARE_ENERGY_LINED_UP_H
#define BL_APP_PREPARE_ENERGY_LINED_UP_H

#include "app/prepare/job_set.h"
#include "sim/power/signals.h"

typedef struct bl_series_request {
    const char *option;   /* its name, for messages */
    const char *text;     /* its value; NULL gives an empty series */
    const char *timezone; /* the log's; may be NULL */
    bool may_be_negative;
    /* It is a power cap, whose rows are decisions and not observations. So the last needs no end,
     * and a long step is no gap. */
    bool is_plan;
} bl_series_request;

typedef struct bl_lined_up {
    bl_series series;
    bl_time until; /* from when it only holds its last value for want of rows; else BL_NEVER */
    bool is_from_file;
    bl_time ahead; /* see bl_signal */
} bl_lined_up;

static inline bl_signal bl_signal_of(const bl_lined_up *lined_up)
{
    return (bl_signal){lined_up->is_from_file ? &lined_up->series : NULL, lined_up->ahead};
}

/* Fails unless the series covers the arrivals of the jobs, which must be final. The caller frees
 * the series, even then. */
bool bl_line_up(bl_lined_up *result, bl_series_request request, const bl_job_set *jobs,
                bl_notes *notes, bl_error *error);

#endif
