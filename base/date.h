/* Dates as logs and spreadsheets write them. Nothing depends on the process's zone or locale. */
#ifndef BL_BASE_DATE_H
#define BL_BASE_DATE_H

#include "base/error.h"
#include "batchlab/time.h"

typedef struct bl_zone bl_zone;

/* A name from the system's zoneinfo such as Europe/Oslo, or UTC, or an offset such as +02:00. */
bl_zone *bl_zone_open(const char *name, bl_error *error);
void bl_zone_close(bl_zone *zone);

/* Seconds by which the zone's clocks are ahead of UTC at a Unix time. A NULL zone is UTC. */
int32_t bl_zone_offset(const bl_zone *zone, bl_time time);

/* Unix times in milliseconds. They differ only in the hour that repeats when clocks go back. */
typedef struct bl_instant {
    bl_time earlier, later;
} bl_instant;

/* When the zone's clocks show `clock`, which counts from their own 1970-01-01. A time that they
 * skipped is read as if they had not yet gone forward. */
bl_instant bl_zone_instant(const bl_zone *zone, bl_time clock);

/* Reads Z, UTC, GMT, +02, +0200 or +02:00 at the front of `text`. Returns its end, or NULL. */
const char *bl_scan_utc_offset(const char *text, int32_t *seconds);

/* Reads Unix seconds, 2025-03-02T09:15:07 (with T or a blank, and optional fraction, Z or offset),
 * and other spellings that cannot be misread. A time with no offset is on the clocks of `zone`.
 * 01/02/2025 is refused as ambiguous. */
bool bl_parse_date(const char *text, const bl_zone *zone, bl_instant *instant, bl_error *error);

typedef enum bl_date_form {
    BL_NOT_A_DATE, /* as are Unix seconds */
    BL_LOCAL_DATE,
    BL_DATE_WITH_OFFSET,
} bl_date_form;

/* Judges by the spelling alone: bl_parse_date may still refuse it. */
bl_date_form bl_date_form_of(const char *text);

/* The first reading of an instant that is not before an event known to precede it. */
static inline bl_time bl_instant_after(bl_instant instant, bl_time event)
{
    return instant.earlier >= event ? instant.earlier : instant.later;
}

#endif
