/* The site's clocks, as far as Slurm's accounting goes by them. */
#ifndef BL_POLICIES_SLURM_BOOKS_CLOCK_H
#define BL_POLICIES_SLURM_BOOKS_CLOCK_H

#include "base/zone.h"
#include "policies/slurm/config.h"
#include "sim/accounts.h"

/* All zeros is UTC, on which time 0 is the start of 1970, and usage is never reset. */
typedef struct bl_site_clock {
    bl_usage_reset reset;
    bl_time epoch, utc_offset;
    bl_zone *zone; /* takes the place of the offset; may be NULL */
} bl_site_clock;

/* It must be freed even if this fails. */
bool bl_site_clock_init(bl_site_clock *clock, const bl_slurm_config *config,
                        const bl_accounts *accounts, bl_error *error);
void bl_site_clock_free(bl_site_clock *clock);

bool bl_site_clock_parse(const bl_site_clock *clock, const char *date, bl_time *time,
                         bl_error *error);

/* The last reset of usage that is not after `time`, and the first that is. They are -BL_NEVER and
 * BL_NEVER if there are none. */
typedef struct bl_resets {
    bl_time last, next;
} bl_resets;

bl_resets bl_site_clock_resets(const bl_site_clock *clock, bl_time time);

#endif
