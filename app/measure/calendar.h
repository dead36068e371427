/* What a site's clocks showed during a period of its log, as JSON that needs no zone's rules:
 *
 *   {"zone": "Europe/Oslo", "steps": [{"from": 0, "lead": 1743206400}, {"from": 90000, ...}]}
 *
 * Times are seconds from the period's beginning. From a step's time on, the clocks show the time
 * plus its lead, in seconds from their own 1970-01-01. */
#ifndef BL_APP_MEASURE_CALENDAR_H
#define BL_APP_MEASURE_CALENDAR_H

#include "app/measure/period.h"
#include "base/json.h"
#include "base/units.h"

/* Adds "calendar", unless the log has no real dates. The clocks are those that --from reads: of
 * the zone if one is named, and else at the log's one offset. */
bool bl_add_calendar(cJSON *parent, const bl_workload *log, const char *zone_name, bl_period period,
                     bl_error *error);

/* Where `calendar` is NULL, the clock is the time itself. */
double bl_calendar_clock(const cJSON *calendar, double time);

/* When the clocks first show `clock`; NaN if they skip it. */
double bl_calendar_time(const cJSON *calendar, double clock);

/* "2025-03-02 09:15:07", or "12d 9h 15m 7s" where `calendar` is NULL. */
bl_label bl_calendar_label(const cJSON *calendar, double time);

#endif
