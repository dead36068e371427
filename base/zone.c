#include "base/zone.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <glib.h>

#include "base/divide.h"
#include "base/memory.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"
#define DIGITS "0123456789"

enum {
    DAYS_KEPT = 64
};

/* A day on which the clocks did not change. */
typedef struct steady_day {
    bool is_known;
    int64_t number;
    int32_t offset;
} steady_day;

struct bl_zone {
    GTimeZone *rules;
    /* GLib searches a zone's changes one by one, and a log asks about the same few days a great
     * many times. Day d is kept at d modulo DAYS_KEPT. */
    steady_day *days;
};

/* GLib shares zones between threads, under a lock that ThreadSanitizer cannot see. It sees this
 * one.
 */
static pthread_mutex_t sharing = PTHREAD_MUTEX_INITIALIZER;

const char *bl_scan_utc_offset(const char *text, int32_t *seconds)
{
    bool has_name = !g_ascii_strncasecmp(text, "UTC", 3) || !g_ascii_strncasecmp(text, "GMT", 3);
    const char *at = text + (has_name ? 3 : *text == 'Z');
    *seconds = 0;
    if (*at != '+' && *at != '-')
        return at > text ? at : NULL;
    int sign = *at++ == '-' ? -1 : 1, hours = 0, minutes = 0;
    if (!g_ascii_isdigit(*at))
        return NULL;
    for (size_t digits = BL_MIN(strspn(at, DIGITS), 2); digits > 0; digits--)
        hours = 10 * hours + g_ascii_digit_value(*at++);
    if (*at == ':' || g_ascii_isdigit(*at)) {
        at += *at == ':';
        if (strspn(at, DIGITS) < 2)
            return NULL;
        minutes = 10 * g_ascii_digit_value(at[0]) + g_ascii_digit_value(at[1]);
        at += 2;
    }
    *seconds = sign * (hours * 60 + minutes) * 60;
    return hours <= 14 && minutes < 60 ? at : NULL;
}

/* The folder also holds tables and lists, about which GLib would print a complaint. */
static bool is_zone_file(const char *path)
{
    char start[5] = "";
    FILE *file = fopen(path, "rbe");
    bool is_zone = file && fgets(start, sizeof start, file) && strcmp(start, "TZif") == 0;
    if (file)
        fclose(file);
    return is_zone;
}

/* GLib is given a whole path, because it would take a name such as GMT+20 for a POSIX rule, whose
 * sign is the opposite of what users mean. */
static GTimeZone *find_rules(const char *name, bl_error *error)
{
    int32_t offset;
    const char *end = bl_scan_utc_offset(name, &offset);
    if (end && !*end)
        return g_time_zone_new_offset(offset);
    errno = 0;
    char *path = bl_format(error, ZONE_FOLDER "/%s", name);
    GTimeZone *rules =
        path && !strstr(name, "..") && is_zone_file(path) ? g_time_zone_new_identifier(path) : NULL;
    if (!rules) {
        bl_error_set(error,
                     "time zone '%.60s': there is no such zone; give a name from " ZONE_FOLDER
                     " such as Europe/Oslo, or UTC, or an offset such as +02:00",
                     name);
        (void)bl_fail_preferring_memory(error);
    }
    free(path);
    return rules;
}

bl_zone *bl_zone_open(const char *name, bl_error *error)
{
    bl_zone *zone = bl_alloc(1, sizeof *zone, error);
    if (zone && (zone->days = bl_alloc(DAYS_KEPT, sizeof *zone->days, error))) {
        pthread_mutex_lock(&sharing);
        zone->rules = find_rules(name, error);
        pthread_mutex_unlock(&sharing);
    }
    if (zone && zone->rules)
        return zone;
    bl_zone_close(zone);
    return NULL;
}

void bl_zone_close(bl_zone *zone)
{
    if (!zone)
        return;
    pthread_mutex_lock(&sharing);
    if (zone->rules)
        g_time_zone_unref(zone->rules);
    pthread_mutex_unlock(&sharing);
    free(zone->days);
    free(zone);
}

static int32_t look_up(const bl_zone *zone, bl_time time)
{
    int interval = g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL,
                                             bl_divide_down(time, BL_SECOND));
    return g_time_zone_get_offset(zone->rules, interval);
}

int32_t bl_zone_offset(const bl_zone *zone, bl_time time)
{
    if (!zone)
        return 0;
    int64_t number = bl_divide_down(time, BL_DAY);
    steady_day *day = &zone->days[(uint64_t)number % DAYS_KEPT];
    if (day->is_known && day->number == number)
        return day->offset;
    int32_t offset = look_up(zone, number * BL_DAY);
    if (offset != look_up(zone, (number + 1) * BL_DAY))
        return look_up(zone, time);
    *day = (steady_day){true, number, offset};
    return offset;
}

/* No zone is a day away from UTC, so the offsets a day before and after are the only candidates. */
bl_instant bl_zone_instant(const bl_zone *zone, bl_time clock)
{
    int32_t before = bl_zone_offset(zone, clock - BL_DAY);
    int32_t after = bl_zone_offset(zone, clock + BL_DAY);
    bl_time by_old = clock - before * BL_SECOND, by_new = clock - after * BL_SECOND;
    if (before == after || bl_zone_offset(zone, by_new) != after)
        return (bl_instant){by_old, by_old};
    return (bl_instant){bl_zone_offset(zone, by_old) == before ? by_old : by_new, by_new};
}
