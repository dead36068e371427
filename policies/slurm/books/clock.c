#include "policies/slurm/books/clock.h"

#include <time.h>

#include "base/date.h"

bool bl_site_clock_init(bl_site_clock *self, const bl_slurm_config *config,
                        const bl_accounts *accounts, bl_error *error)
{
    *self = (bl_site_clock){(bl_usage_reset)config->usage_reset, accounts->epoch,
                            accounts->utc_offset, NULL};
    return !accounts->timezone || (self->zone = bl_zone_open(accounts->timezone, error));
}

void bl_site_clock_free(bl_site_clock *self)
{
    bl_zone_close(self->zone);
}

static bl_time time_of_clock(const bl_site_clock *self, bl_time reading)
{
    return (self->zone ? bl_zone_instant(self->zone, reading).earlier
                       : reading - self->utc_offset) -
           self->epoch;
}

bool bl_site_clock_parse(const bl_site_clock *self, const char *date, bl_time *time,
                         bl_error *error)
{
    bl_instant instant;
    if (!bl_parse_date(date, NULL, &instant, error))
        return false;
    *time = bl_date_form_of(date) == BL_LOCAL_DATE ? time_of_clock(self, instant.earlier)
                                                   : instant.earlier - self->epoch;
    return true;
}

/* Weeks begin on Sunday; see _next_reset in Slurm's priority_multifactor.c. */
bl_resets bl_site_clock_resets(const bl_site_clock *self, bl_time time)
{
    if (self->reset < BL_RESET_DAILY)
        return (bl_resets){-BL_NEVER, BL_NEVER};
    bl_time unix_time = time + self->epoch;
    time_t reading = (unix_time + (self->zone ? bl_zone_offset(self->zone, unix_time) * BL_SECOND
                                              : self->utc_offset)) /
                     BL_SECOND;
    struct tm today;
    gmtime_r(&reading, &today);
    struct tm last = {.tm_year = today.tm_year, .tm_mon = today.tm_mon, .tm_mday = today.tm_mday};
    struct tm next = last;
    if (self->reset <= BL_RESET_WEEKLY) {
        last.tm_mday -= self->reset == BL_RESET_WEEKLY ? today.tm_wday : 0;
        next.tm_mday = last.tm_mday + (self->reset == BL_RESET_WEEKLY ? 7 : 1);
    } else {
        int months = self->reset == BL_RESET_MONTHLY     ? 1
                     : self->reset == BL_RESET_QUARTERLY ? 3
                                                         : 12;
        last.tm_mday = next.tm_mday = 1;
        last.tm_mon -= last.tm_mon % months;
        next.tm_mon = last.tm_mon + months;
    }
    return (bl_resets){time_of_clock(self, timegm(&last) * BL_SECOND),
                       time_of_clock(self, timegm(&next) * BL_SECOND)};
}
