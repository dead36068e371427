/* Time zones: what a site's clocks show at a given moment, and the reverse. The rules are the
 * system's zoneinfo, read by GLib. Nothing depends on the zone of the process. */
#ifndef BL_BASE_ZONE_H
#define BL_BASE_ZONE_H

#include "base/error.h"
#include "batchlab/time.h"

/* A zone remembers its latest answers, so it belongs to one thread at a time. Wherever one is read,
 * NULL stands for UTC. */
typedef struct bl_zone bl_zone;

/* Takes a name from zoneinfo such as Europe/Oslo, or UTC, or an offset such as +02:00, and fails
 * for any other. The caller closes it; closing NULL does nothing. */
bl_zone *bl_zone_open(const char *name, bl_error *error);
void bl_zone_close(bl_zone *zone);

/* Seconds by which the zone's clocks are ahead of UTC at a Unix time. */
int32_t bl_zone_offset(const bl_zone *zone, bl_time time);

/* Unix times in milliseconds. They differ only in the hour that repeats when clocks go back. */
typedef struct bl_instant {
    bl_time earlier, later;
} bl_instant;

/* When the zone's clocks show `clock`, which counts from their own 1970-01-01. A time that they
 * skipped is read as if they had not yet gone forward. */
bl_instant bl_zone_instant(const bl_zone *zone, bl_time clock);

/* The first reading of an instant that is not before an event known to precede it. */
static inline bl_time bl_instant_after(bl_instant instant, bl_time event)
{
    return instant.earlier >= event ? instant.earlier : instant.later;
}

/* Reads Z, UTC, GMT, +02, +0200 or +02:00 at the front of `text`. Returns its end, or NULL. */
const char *bl_scan_utc_offset(const char *text, int32_t *seconds);

#endif
