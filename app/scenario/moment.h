/* Points and lengths of time as options give them, before there is a log to place them in. */
#ifndef BL_APP_SCENARIO_MOMENT_H
#define BL_APP_SCENARIO_MOMENT_H

#include "base/error.h"
#include "batchlab/time.h"

/* A date on the site's clocks, or a time since the log's first job. */
typedef struct bl_moment {
    bool is_date;
    bl_time time;
} bl_moment;

/* A time, or a fraction of the jobs. */
typedef struct bl_trim {
    bl_time time;
    double fraction;
} bl_trim;

bool bl_parse_moment(const char *text, bl_moment *moment, bl_error *error);

/* Checks the values of a rule's keys `from` and `until`, either of which may be NULL. */
bool bl_check_dates(const char *from, const char *until, bl_error *error);

bool bl_parse_trim(const char *text, bl_trim *trim, bl_error *error);

#endif
