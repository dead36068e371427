/* From --electricity-price and --carbon to the series of a run. */
#ifndef BL_APP_PREPARE_ENERGY_GRID_H
#define BL_APP_PREPARE_ENERGY_GRID_H

#include "app/prepare/energy/lined_up.h"
#include "app/scenario/options.h"
#include "sim/machine.h"

/* Each series stays empty without its option. The caller frees both, even if this fails. */
bool bl_read_grid(bl_lined_up *price, bl_lined_up *carbon, const bl_options *options,
                  const bl_machine *machine, const bl_job_set *jobs, bl_notes *notes,
                  bl_error *error);

#endif
