/* Arithmetic of the Gregorian calendar, for date.c and zone.c. Days count from 1970-01-01. */
#ifndef BL_BASE_CALENDAR_H
#define BL_BASE_CALENDAR_H

#include <stdint.h>

#define BL_DAY_SECONDS INT64_C(86400)

/* `year` is positive. Month 13 is January of the next year. */
static inline int64_t bl_day_number(int64_t year, int month, int day)
{
    /* Years are taken to start in March, which puts the leap day last. */
    year -= month <= 2;
    int in_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + in_year - 719468;
}

static inline int bl_month_length(int64_t year, int month)
{
    return (int)(bl_day_number(year, month + 1, 1) - bl_day_number(year, month, 1));
}

#endif
