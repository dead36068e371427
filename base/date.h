/* Dates as logs and spreadsheets write them. Nothing depends on the process's zone or locale. */
#ifndef BL_BASE_DATE_H
#define BL_BASE_DATE_H

#include "base/units.h"
#include "base/zone.h"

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

/* Whether the text is a date such as 01/02/2025, whose day and month could be either way round. */
bool bl_date_is_ambiguous(const char *text);

/* What clocks show so many seconds after their own 1970-01-01, as 2025-03-02 09:15:07 with
 * `separator` in the place of the blank. Empty if no calendar reaches that far. */
bl_label bl_clock_label(int64_t seconds, char separator);

/* Seconds ahead of UTC as +02:00, which bl_zone_open takes for a name. */
bl_label bl_offset_label(int32_t seconds);

#endif
