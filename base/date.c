#include "base/date.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include <glib.h>

enum {
    FIRST_YEAR = 1900,
    LAST_YEAR = 2285,
    DAY_OF_1970 = 719163 /* GLib counts days from 1 January of year 1 */
};

typedef struct date {
    int year, month, day, hour, minute, second, millisecond;
    bool ambiguous; /* the day and the month could be the other way round */
    bool has_offset;
    int32_t offset;
} date;

/* The take_ functions move *at past what they find, and leave it if they find nothing. */

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool take(const char **at, char letter)
{
    bool found = **at == letter;
    *at += found;
    return found;
}

static void skip_blanks(const char **at)
{
    while (**at == ' ' || **at == '\t')
        ++*at;
}

static bool take_number(const char **at, int fewest, int most, int *number)
{
    int digits = 0, value = 0;
    for (; digits < most && is_digit((*at)[digits]); digits++)
        value = value * 10 + ((*at)[digits] - '0');
    if (digits < fewest)
        return false;
    *at += digits;
    *number = value;
    return true;
}

static bool take_word(const char **at, const char *word, size_t length)
{
    bool found = strncasecmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* One of the names, in full or by its first three letters, as a number from 1; else 0. */
static int take_name(const char **at, const char *const *names)
{
    for (int i = 0; g_ascii_isalpha(**at) && names[i]; i++)
        if (take_word(at, names[i], strlen(names[i])) || take_word(at, names[i], 3))
            return i + 1;
    return 0;
}

static bool take_month(const char **at, date *found)
{
    static const char *const months[] = {"January",  "February", "March",  "April",     "May",
                                         "June",     "July",     "August", "September", "October",
                                         "November", "December", NULL};
    found->month = take_name(at, months);
    return found->month > 0;
}

static void skip_weekday(const char **at)
{
    static const char *const days[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday",    NULL};
    if (take_name(at, days))
        *at += strspn(*at, ", ");
}

/* The scan_ functions are false if the text is not of their form. */

static bool scan_half_day(const char **at, date *found)
{
    bool afternoon = take_word(at, "PM", 2);
    if (!afternoon && !take_word(at, "AM", 2))
        return true;
    bool valid = found->hour >= 1 && found->hour <= 12;
    found->hour = found->hour % 12 + 12 * afternoon;
    skip_blanks(at);
    return valid;
}

static bool scan_time(const char **at, date *found)
{
    if (!take_number(at, 1, 2, &found->hour) || !take(at, ':') ||
        !take_number(at, 2, 2, &found->minute))
        return false;
    if (take(at, ':')) {
        if (!take_number(at, 2, 2, &found->second))
            return false;
        if (take(at, '.') || take(at, ','))
            for (int weight = 100; is_digit(**at); weight /= 10, ++*at)
                found->millisecond += weight * (**at - '0');
    }
    skip_blanks(at);
    if (!**at)
        return true;
    if (!scan_half_day(at, found))
        return false;
    const char *end = bl_scan_utc_offset(*at, &found->offset);
    found->has_offset = end != NULL;
    *at = end ? end : *at;
    skip_blanks(at);
    return true;
}

/* 2025-03-02, 2025/3/2 */
static bool scan_year_first(const char **at, date *found)
{
    char mark = **at;
    return (mark == '-' || mark == '/' || mark == '.') && take(at, mark) &&
           take_number(at, 1, 2, &found->month) && take(at, mark) &&
           take_number(at, 1, 2, &found->day);
}

/* 2 Mar 2025, 02-Mar-2025, 2.3.2025, 25/03/2025, 03/25/2025 */
static bool scan_year_last(const char **at, date *found)
{
    if (!take_number(at, 1, 2, &found->day))
        return false;
    char mark = **at;
    if (!mark || !strchr("-/. ", mark))
        return false;
    ++*at;
    if (!take_month(at, found)) {
        int first = found->day, second;
        if (!take_number(at, 1, 2, &second))
            return false;
        bool month_first = mark != '.' && second > 12;
        found->ambiguous = mark != '.' && first <= 12 && second <= 12 && first != second;
        found->month = month_first ? first : second;
        found->day = month_first ? second : first;
    }
    return take(at, mark) && take_number(at, 4, 4, &found->year);
}

static bool scan_date(const char *at, date *found)
{
    skip_weekday(&at);
    if (take_number(&at, 4, 4, &found->year)) {
        if (!scan_year_first(&at, found))
            return false;
    } else if (take_month(&at, found)) { /* Mar 2, 2025 or Mar  2 09:15:07 2025 */
        skip_blanks(&at);
        if (!take_number(&at, 1, 2, &found->day))
            return false;
        at += strspn(at, ", ");
        if (!take_number(&at, 4, 4, &found->year))
            return scan_time(&at, found) && take_number(&at, 4, 4, &found->year) && !*at;
    } else if (!scan_year_last(&at, found)) {
        return false;
    }
    if (take(&at, 'T') || take(&at, 't'))
        return scan_time(&at, found) && !*at;
    size_t gap = strspn(at, ", \t");
    at += gap;
    return !*at || (gap > 0 && scan_time(&at, found) && !*at);
}

bl_date_form bl_date_form_of(const char *text)
{
    date found = {0};
    skip_blanks(&text);
    if (!scan_date(text, &found))
        return BL_NOT_A_DATE;
    return found.has_offset ? BL_DATE_WITH_OFFSET : BL_LOCAL_DATE;
}

bool bl_date_is_ambiguous(const char *text)
{
    date found = {0};
    bool starts_with_year = is_digit(text[0]) && is_digit(text[1]) && is_digit(text[2]);
    return !starts_with_year && scan_date(text, &found) && found.ambiguous;
}

/* Milliseconds from 1970-01-01 on the date's own clock. False if there is no such day or time. */
static bool read_clock(const date *found, bl_time *clock)
{
    if (found->year < FIRST_YEAR || found->year > LAST_YEAR || found->hour > 23 ||
        found->minute > 59 || found->second > 60 ||
        !g_date_valid_dmy((GDateDay)found->day, (GDateMonth)found->month, (GDateYear)found->year))
        return false;
    GDate day = {0};
    g_date_set_dmy(&day, (GDateDay)found->day, (GDateMonth)found->month, (GDateYear)found->year);
    *clock = ((int64_t)g_date_get_julian(&day) - DAY_OF_1970) * BL_DAY + found->hour * BL_HOUR +
             found->minute * BL_MINUTE + found->second * BL_SECOND + found->millisecond;
    return true;
}

static bool parse_unix_time(const char *text, bl_instant *instant, bl_error *error)
{
    double seconds;
    const char *end = bl_scan_real(text, &seconds);
    if (!end || end[strspn(end, " \t")])
        return bl_fail(error, "'%.60s' is not a date; write it as 2025-03-02T09:15:07", text);
    if (strpbrk(text, "eE"))
        return bl_fail(error, "'%.60s' may have been rounded; save times with all their digits",
                       text);
    if (seconds < 0 || seconds > bl_seconds(BL_TIME_MAX))
        return bl_fail(error, "'%.60s' is out of range for Unix seconds", text);
    instant->earlier = instant->later = llround(seconds * BL_SECOND);
    return true;
}

bool bl_parse_date(const char *text, const bl_zone *zone, bl_instant *instant, bl_error *error)
{
    date found = {0};
    skip_blanks(&text);
    if (!scan_date(text, &found))
        return parse_unix_time(text, instant, error);
    if (found.ambiguous)
        return bl_fail(error,
                       "'%.60s' is ambiguous, as the day or the month may be first; write dates "
                       "as 2025-03-02T09:15:07",
                       text);
    bl_time clock;
    if (!read_clock(&found, &clock))
        return bl_fail(error, "there is no such day or time as %.60s", text);
    *instant = bl_zone_instant(found.has_offset ? NULL : zone, clock - found.offset * BL_SECOND);
    return true;
}

bl_label bl_clock_label(int64_t seconds, char separator)
{
    struct tm clock;
    if (!gmtime_r(&(time_t){seconds}, &clock))
        return (bl_label){""};
    return bl_labelf("%lld-%02d-%02d%c%02d:%02d:%02d", clock.tm_year + 1900LL, clock.tm_mon + 1,
                     clock.tm_mday, separator, clock.tm_hour, clock.tm_min, clock.tm_sec);
}

bl_label bl_offset_label(int32_t seconds)
{
    int minutes = abs(seconds) / 60;
    return bl_labelf("%c%02d:%02d", seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
}
