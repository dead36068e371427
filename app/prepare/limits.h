/* --limit: from the rules of a scenario to the limits that the engine enforces. */
#ifndef BL_APP_PREPARE_LIMITS_H
#define BL_APP_PREPARE_LIMITS_H

#include "app/prepare/job_set.h"
#include "app/scenario/scenario.h"
#include "sim/limits.h"

/* Makes a limit for each cap of each rule. One that cannot do what its user expects of it with
 * these jobs gets a note, and a cap on a resource that the machine lacks is an error. The limits
 * must be freed even if this fails. */
bool bl_scenario_limits(bl_limits *limits, const bl_scenario *scenario, const bl_job_set *jobs,
                        const bl_machine *machine, const bl_demands *demands, bl_notes *notes,
                        bl_error *error);
void bl_scenario_limits_free(bl_limits *limits);

/* Adds a limit for each throttle that the jobs' arrays have. */
bool bl_add_throttles(bl_limits *limits, const bl_job_set *jobs, bl_error *error);

#endif
