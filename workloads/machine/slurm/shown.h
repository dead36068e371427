/* What `scontrol show` prints of the configuration, nodes, partitions and reservations, with or
 * without -o, in one file or several. It is turned into lines like a slurm.conf's: one for each
 * setting, and one for each record. Values that stand for nothing, such as (null), are left out. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_SHOWN_H
#define BL_WORKLOADS_MACHINE_SLURM_SHOWN_H

#include "workloads/machine/slurm/lines.h"

#define BL_SHOWN_CONFIG_TITLE "Configuration data as of"

/* Adds to the lines. Free them even if this fails. */
bool bl_slurm_shown_read(bl_slurm_lines *lines, const char *path, bl_error *error);

#endif
