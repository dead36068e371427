/* The PartitionName lines of a slurm.conf, turned into queues. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_PARTITIONS_H
#define BL_WORKLOADS_MACHINE_SLURM_PARTITIONS_H

#include "sim/machine.h"
#include "workloads/machine/slurm/nodes.h"
#include "workloads/machine/slurm/settings.h"

/* Start with `nodes` and `remarks`, which are borrowed, and the rest zero. Free it even after a
 * failure. */
typedef struct bl_slurm_partitions {
    bl_slurm_nodes *nodes;
    bl_slurm_remarks *remarks;
    BL_VEC(bl_slurm_members) members;       /* by the machine's queues */
    BL_VEC(bl_slurm_sleep_keys) sleep_keys; /* likewise */
} bl_slurm_partitions;

/* Adds the queues. */
bool bl_slurm_partitions_read(bl_slurm_partitions *partitions, const bl_slurm_lines *lines,
                              const bl_slurm_settings *cluster, bl_machine *machine,
                              bl_error *error);

/* Gives each queue its groups, once the nodes are grouped. */
bool bl_slurm_partitions_attach(const bl_slurm_partitions *partitions, bl_machine *machine,
                                bl_error *error);
void bl_slurm_partitions_free(bl_slurm_partitions *partitions);

#endif
