/* The tree of switches in a topology.conf, or in what `scontrol show topology` prints. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_TOPOLOGY_H
#define BL_WORKLOADS_MACHINE_SLURM_TOPOLOGY_H

#include "sim/machine.h"
#include "workloads/machine/slurm/remarks.h"

/* Gives switches to a machine that has all its hosts. */
bool bl_slurm_topology_read(const char *path, bl_machine *machine, bl_slurm_remarks *remarks,
                            bl_error *error);

#endif
