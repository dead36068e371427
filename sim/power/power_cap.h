/* A cap on what the whole machine may draw, idle nodes included.
 *
 * What it leaves for jobs, above the idle machine, is its "headroom". That is planned in whole
 * units, which are small parts of a watt: headroom is rounded down and jobs are rounded up. */
#ifndef BL_SIM_POWER_POWER_CAP_H
#define BL_SIM_POWER_POWER_CAP_H

#include "sim/machine.h"
#include "sim/power/series.h"
#include "sim/workload.h"

typedef struct bl_power_cap {
    bl_series watts; /* never below `idle` */
    bl_time notice;  /* how long before a change the scheduler learns of it; BL_NEVER for always */

    /* Set by bl_power_cap_finish. */
    double idle, units_per_watt;
    int32_t lowest, highest, lasting; /* of the headroom; it never falls below the last for good */

    const struct bl_power_cap *whole; /* of which this is the known part; NULL if it is all */
} bl_power_cap;

/* Call it once `watts` and `notice` are set. */
void bl_power_cap_finish(bl_power_cap *cap, const bl_machine *machine);

/* Watts in the plan's units. */
int32_t bl_power_cap_units(const bl_power_cap *cap, double watts);
int32_t bl_power_cap_headroom(const bl_power_cap *cap, bl_time time);

/* The last time at which a job that takes `amount` for `duration` could start if it were alone,
 * going by what the scheduler would know then. BL_NEVER if there will always be another such time,
 * and -1 if there is none. */
bl_time bl_power_cap_last_start(const bl_power_cap *cap, int32_t amount, bl_time duration);

/* Makes `known` what the scheduler knows at `now` of a cap with a notice, as an announced cap.
 * The caller frees its `watts`, even if this fails. */
bool bl_power_cap_as_known(bl_power_cap *known, const bl_power_cap *cap, bl_time now,
                           bl_error *error);

#endif
