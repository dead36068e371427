/* From --power-cap to the cap of a run. */
#ifndef BL_APP_PREPARE_ENERGY_POWER_CAP_H
#define BL_APP_PREPARE_ENERGY_POWER_CAP_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "sim/power/power_cap.h"

/* Its `watts` stays empty without the option. The caller frees that, even if this fails. */
bool bl_read_power_cap(bl_power_cap *cap, const bl_options *options, const bl_machine *machine,
                       const bl_job_set *jobs, bl_notes *notes, bl_error *error);

#endif
