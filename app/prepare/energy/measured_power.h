/* Which of the jobs' measured power a replay may use. A meter sees whole nodes, so what it says is
 * a job's own only if the job had its nodes to itself. */
#ifndef BL_APP_PREPARE_ENERGY_MEASURED_POWER_H
#define BL_APP_PREPARE_ENERGY_MEASURED_POWER_H

#include "app/prepare/job_set.h"
#include "app/prepare/site/site.h"

/* Takes the measurement from every job that may have had neighbours, and notes how many keep it.
 * `sharing_is_sites` is false if the scenario has changed whether the machine's nodes are shared.
 */
bool bl_screen_measured_power(bl_job_set *jobs, const bl_site *site, bool sharing_is_sites,
                              bl_notes *notes, bl_error *error);

#endif
