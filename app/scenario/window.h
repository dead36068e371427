/* Which of a log's jobs are replayed, and which of those are measured. */
#ifndef BL_APP_SCENARIO_WINDOW_H
#define BL_APP_SCENARIO_WINDOW_H

#include "app/scenario/moment.h"
#include "app/scenario/options.h"
#include "base/date.h"
#include "sim/workload.h"

/* Jobs first .. first + count - 1. */
typedef struct bl_range {
    size_t first, count;
} bl_range;

/* How many of some jobs, which are in order of arrival, are eligible before then. */
size_t bl_count_before(const bl_job *jobs, size_t count, bl_time time);

/* A log that gives no origin, and so seems to start before 1980, counts from its own beginning. */
bool bl_log_has_dates(const bl_workload *log);

/* The site's clocks: those of the named zone or, if that is NULL, at the log's one offset. The
 * caller closes it. NULL with an error. */
bl_zone *bl_open_log_zone(const bl_workload *log, const char *zone_name, bl_error *error);

/* What they show at the log's one offset, as 2025-03-02T09:15:07. Empty if it has no dates. */
bl_label bl_log_date(const bl_workload *log, bl_time time);

/* Turns a moment into the time of a log that has jobs. `zone_name` may be NULL. */
bool bl_place_moment(const bl_workload *log, const char *zone_name, bl_moment moment, bl_time *time,
                     bl_error *error);

/* --from and --until in the log's time; an edge that is not given lies beyond every job. */
bool bl_place_window(const bl_workload *log, const bl_options *options, bl_time *from,
                     bl_time *until, bl_error *error);

/* Applies --from, --until and then --first. */
bool bl_select_window(const bl_workload *log, const bl_options *options, bl_range *window,
                      bl_error *error);

/* Applies --warmup and --cooldown. */
bool bl_select_measured(const bl_job *jobs, size_t count, const bl_options *options,
                        bl_range *measured, bl_error *error);

#endif
