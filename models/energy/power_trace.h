/* What the whole machine draws over time. Its energy, peak, cost and carbon are all read off this.
 */
#ifndef BL_MODELS_ENERGY_POWER_TRACE_H
#define BL_MODELS_ENERGY_POWER_TRACE_H

#include "sim/power/series.h"
#include "sim/schedule.h"

/* Whether the machine gives its power, and the schedule says which nodes its jobs had. */
bool bl_has_power_trace(const bl_machine *machine, const bl_schedule *schedule);

/* Makes `watts`, which the caller frees even if this fails. Only memory can fail. */
bool bl_trace_power(bl_series *watts, const bl_machine *machine, const bl_schedule *schedule,
                    bl_error *error);

#endif
