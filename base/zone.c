/* Time zones from TZif files (RFC 8536). The C library has only one zone for a whole process. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/calendar.h"
#include "base/date.h"
#include "base/memory.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"

enum {
    FILE_MAX = 1 << 16,
    HEADER_SIZE = 44,
    TYPE_SIZE = 6,
    LAST_YEAR = 2300,
    HOUR = 3600
};

typedef struct change {
    int64_t at; /* Unix seconds */
    int32_t offset;
} change;

struct bl_zone {
    int32_t first_offset;
    BL_VEC(change) changes; /* in order */
};

/* A yearly change, as in M3.5.0/2: the month, its week (5 is the last), the weekday, the time. */
typedef struct rule {
    long month, week, weekday;
    int32_t time;
} rule;

typedef struct counts {
    size_t changes, types, size;
} counts;

static uint32_t big_endian(const unsigned char *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* [+-]H[:M[:S]] */
static const char *scan_clock(const char *text, int32_t *seconds)
{
    int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    *seconds = 0;
    for (int unit = HOUR; unit > 0; unit /= 60) {
        int part = 0;
        for (int digits = 0; digits < 3 && isdigit((unsigned char)*text); digits++)
            part = part * 10 + (*text++ - '0');
        *seconds += sign * part * unit;
        if (*text != ':')
            break;
        text++;
    }
    return text;
}

static const char *skip_abbreviation(const char *text)
{
    if (*text == '<' && strchr(text, '>'))
        return strchr(text, '>') + 1;
    while (isalpha((unsigned char)*text))
        text++;
    return text;
}

static const char *scan_rule(const char *text, rule *yearly)
{
    char *end;
    if (strncmp(text, ",M", 2) != 0)
        return NULL;
    yearly->month = strtol(text + 2, &end, 10);
    yearly->week = *end == '.' ? strtol(end + 1, &end, 10) : 0;
    yearly->weekday = *end == '.' ? strtol(end + 1, &end, 10) : -1;
    yearly->time = 2 * HOUR;
    if (yearly->month < 1 || yearly->month > 12 || yearly->week < 1 || yearly->week > 5 ||
        yearly->weekday < 0 || yearly->weekday > 6)
        return NULL;
    return *end == '/' ? scan_clock(end + 1, &yearly->time) : end;
}

static change change_in(int year, const rule *yearly, int32_t before, int32_t after)
{
    enum {
        THURSDAY = 4
    }; /* day 0 */

    int64_t first = bl_day_number(year, (int)yearly->month, 1);
    int64_t day = (yearly->weekday + 7 - (first + THURSDAY) % 7) % 7 + 7 * (yearly->week - 1);
    if (day >= bl_month_length(year, (int)yearly->month))
        day -= 7;
    return (change){(first + day) * BL_DAY_SECONDS + yearly->time - before, after};
}

static bool add_if_later(bl_zone *zone, change next, bl_error *error)
{
    size_t count = zone->changes.count;
    return (count > 0 && next.at <= zone->changes.items[count - 1].at) ||
           bl_vec_push(&zone->changes, next, error);
}

/* Spells out a footer such as CET-1CEST,M3.5.0,M10.5.0/3, which rules after the listed changes.
 * Its offsets count westwards. */
static bool follow_footer(bl_zone *zone, const char *footer, bl_error *error)
{
    int32_t winter, summer;
    footer = scan_clock(skip_abbreviation(footer), &winter);
    if (*footer == '\n' || !*footer)
        return true;
    footer = skip_abbreviation(footer);
    summer = winter - HOUR;
    if (*footer != ',')
        footer = scan_clock(footer, &summer);
    rule begins, ends;
    footer = scan_rule(footer, &begins);
    if (!footer || !scan_rule(footer, &ends))
        return bl_fail(error, "its rule for summer time is of an unknown kind");
    for (int year = 1970; year <= LAST_YEAR; year++) {
        change on = change_in(year, &begins, -winter, -summer);
        change off = change_in(year, &ends, -summer, -winter);
        if (!add_if_later(zone, on.at < off.at ? on : off, error) ||
            !add_if_later(zone, on.at < off.at ? off : on, error))
            return false;
    }
    return true;
}

/* False unless a whole block, with times of `time_size` bytes, lies within `size`. */
static bool measure_block(const unsigned char *block, size_t size, size_t time_size, counts *found)
{
    if (size < HEADER_SIZE || memcmp(block, "TZif", 4) != 0)
        return false;
    size_t flags = (size_t)big_endian(block + 20) + big_endian(block + 24);
    size_t leaps = big_endian(block + 28), letters = big_endian(block + 40);
    found->changes = big_endian(block + 32);
    found->types = big_endian(block + 36);
    found->size = HEADER_SIZE + found->changes * (time_size + 1) + found->types * TYPE_SIZE +
                  letters + leaps * (time_size + 4) + flags;
    return found->types > 0 && found->size < size;
}

/* A block of 32-bit times comes first, then the same in 64 bits, then the footer. */
static bool decode(bl_zone *zone, const unsigned char *bytes, size_t size, bl_error *error)
{
    counts old, block;
    if (!measure_block(bytes, size, 4, &old) ||
        !measure_block(bytes + old.size, size - old.size, 8, &block))
        return bl_fail(error, "there is no such zone");
    const unsigned char *times = bytes + old.size + HEADER_SIZE;
    const unsigned char *kinds = times + 8 * block.changes, *types = kinds + block.changes;
    zone->first_offset = (int32_t)big_endian(types);
    for (size_t i = 0; i < block.changes; i++) {
        if (kinds[i] >= block.types)
            return bl_fail(error, "its file is damaged");
        uint64_t at = (uint64_t)big_endian(times + 8 * i) << 32 | big_endian(times + 8 * i + 4);
        change next = {(int64_t)at, (int32_t)big_endian(types + (size_t)kinds[i] * TYPE_SIZE)};
        if (!add_if_later(zone, next, error))
            return false;
    }
    return follow_footer(zone, (const char *)bytes + old.size + block.size + 1, error);
}

static bool load(bl_zone *zone, const char *name, bl_error *error)
{
    char *path = bl_format(error, ZONE_FOLDER "/%s", name);
    unsigned char *bytes = path ? bl_alloc(FILE_MAX + 1, 1, error) : NULL;
    FILE *file = bytes && !strstr(name, "..") ? fopen(path, "rb") : NULL;
    bool ok = bytes && decode(zone, bytes, file ? fread(bytes, 1, FILE_MAX, file) : 0, error);
    if (file)
        fclose(file);
    free(bytes);
    free(path);
    return ok;
}

bl_zone *bl_zone_open(const char *name, bl_error *error)
{
    bl_zone *zone = bl_alloc(1, sizeof *zone, error);
    if (!zone)
        return NULL;
    errno = 0;
    const char *end = bl_scan_utc_offset(name, &zone->first_offset);
    if ((end && !*end) || load(zone, name, error))
        return zone;
    bl_error_prefix(error, "time zone '%.60s'", name);
    bl_error_append(error, "; give a name from " ZONE_FOLDER
                           " such as Europe/Oslo, or UTC, or an offset such as +02:00");
    (void)bl_fail_preferring_memory(error);
    bl_zone_close(zone);
    return NULL;
}

void bl_zone_close(bl_zone *zone)
{
    if (zone)
        free(zone->changes.items);
    free(zone);
}

int32_t bl_zone_offset(const bl_zone *zone, bl_time time)
{
    if (!zone)
        return 0;
    int64_t second = time / BL_SECOND - (time % BL_SECOND < 0);
    size_t low = 0, high = zone->changes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (zone->changes.items[middle].at <= second)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? zone->changes.items[low - 1].offset : zone->first_offset;
}

bl_instant bl_zone_instant(const bl_zone *zone, bl_time clock)
{
    int32_t before = bl_zone_offset(zone, clock - BL_DAY);
    int32_t after = bl_zone_offset(zone, clock + BL_DAY);
    bl_time by_old = clock - before * BL_SECOND, by_new = clock - after * BL_SECOND;
    if (before == after || bl_zone_offset(zone, by_new) != after)
        return (bl_instant){by_old, by_old};
    return (bl_instant){bl_zone_offset(zone, by_old) == before ? by_old : by_new, by_new};
}
