/* Verifies a finished schedule from its outcomes alone, sharing no code with the engine or plan. */
#ifndef BL_SIM_CHECK_H
#define BL_SIM_CHECK_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* Fails with the first broken rule, naming the job. */
bool bl_check(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);

#endif
