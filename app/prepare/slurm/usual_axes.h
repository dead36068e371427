/* The settings of Slurm that `tune` searches when it is not told which. */
#ifndef BL_APP_PREPARE_SLURM_USUAL_AXES_H
#define BL_APP_PREPARE_SLURM_USUAL_AXES_H

#include "app/prepare/site/site_scheduler.h"

/* The hook `list_axes` of site_scheduler.h. */
bool bl_slurm_list_axes(const bl_setup *setup, bl_notes *axes, bl_error *error);

#endif
