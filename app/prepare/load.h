/* How hard the jobs press on the machine, and --load and --arrival-scale, which change that. */
#ifndef BL_APP_PREPARE_LOAD_H
#define BL_APP_PREPARE_LOAD_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"

/* Moves the jobs' arrivals as the options ask, and gives the load that they then offer to a machine
 * of `cores`. */
bool bl_set_load(bl_job_set *jobs, const bl_options *options, int32_t cores, double *offered_load,
                 bl_notes *notes, bl_error *error);

#endif
