/* When each job's resources came free in a run with clearing times (see bl_clearing_time). */
#ifndef BL_SIM_CLEARING_H
#define BL_SIM_CLEARING_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* Makes a copy of the schedule in which each stint lasts until its clearing is over. The caller
 * frees its `outcomes`, even if this fails, and nothing else of it. */
bool bl_schedule_until_cleared(bl_schedule *copy, const bl_schedule *schedule,
                               const bl_setup *setup, bl_error *error);

#endif
