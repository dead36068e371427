/* The settings of a Slurm site that bear on scheduling and have no effect here. */
#ifndef BL_APP_PREPARE_SLURM_UNMODELLED_H
#define BL_APP_PREPARE_SLURM_UNMODELLED_H

#include "workloads/machine/slurm/conf.h"

/* Adds those of the whole cluster to its remarks. */
bool bl_slurm_find_unmodelled(bl_slurm_conf *conf, const bl_machine *machine, bl_error *error);

bool bl_slurm_note_remarks(const bl_slurm_remarks *remarks, bl_notes *notes, bl_error *error);

#endif
