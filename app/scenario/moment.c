#include "app/scenario/moment.h"

#include <string.h>

#include "base/date.h"
#include "base/units.h"

bool bl_parse_moment(const char *text, bl_moment *moment, bl_error *error)
{
    bl_date_form form = bl_date_form_of(text);
    if (form == BL_DATE_WITH_OFFSET)
        return bl_fail(error, "give '%.60s' on the log's own clocks, with no offset", text);
    if (form == BL_LOCAL_DATE) {
        bl_instant clock;
        if (!bl_parse_date(text, NULL, &clock, error))
            return false;
        *moment = (bl_moment){.is_date = true, .time = clock.earlier};
        return true;
    }
    if (strlen(text) == 4 && strspn(text, "0123456789") == 4)
        return bl_fail(error, "%s could be a year or seconds; write %s-01-01 or %ss", text, text,
                       text);
    moment->is_date = false;
    return bl_parse_duration(text, &moment->time, error) ||
           bl_fail(error,
                   "'%.60s' is neither a date such as 2025-03-01 or 2025-03-01T12:00, nor a "
                   "duration such as 30d",
                   text);
}

bool bl_check_dates(const char *from, const char *until, bl_error *error)
{
    bl_moment opens = {0}, closes = {0};
    if (from && !bl_parse_moment(from, &opens, error))
        return bl_fail_in(error, "from");
    if (until && !bl_parse_moment(until, &closes, error))
        return bl_fail_in(error, "until");
    return !from || !until || opens.is_date != closes.is_date || opens.time < closes.time ||
           bl_fail(error, "from must come before until");
}

bool bl_parse_trim(const char *text, bl_trim *trim, bl_error *error)
{
    double percent;
    const char *end = bl_scan_real(text, &percent);
    *trim = (bl_trim){0};
    if (!end || strcmp(end, "%") != 0)
        return bl_parse_duration(text, &trim->time, error);
    trim->fraction = percent / 100;
    return (percent >= 0 && percent < 100) ||
           bl_fail(error, "%.60s is out of range; give 0%% to 99%%", text);
}
