/* The PartitionName lines of a slurm.conf, turned into queues. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_PARTITIONS_H
#define BL_WORKLOADS_MACHINE_SLURM_PARTITIONS_H

#include "workloads/machine/slurm_nodes.h"

/* Start with `nodes` and `ignored`, which are borrowed, and the rest zero. Free it even after a
 * failure. */
typedef struct bl_slurm_partitions {
    bl_slurm_nodes *nodes;
    bl_names *ignored;
    BL_VEC(bl_slurm_members) members; /* by the machine's queues */
} bl_slurm_partitions;

/* Adds the queues. `preempt_mode` is the cluster's, and may be NULL. */
bool bl_slurm_partitions_read(bl_slurm_partitions *partitions, const bl_slurm_lines *lines,
                              const char *preempt_mode, bl_machine *machine, bl_error *error);

/* Gives each queue its groups, once the nodes are grouped. */
bool bl_slurm_partitions_attach(const bl_slurm_partitions *partitions, bl_machine *machine,
                                bl_error *error);
void bl_slurm_partitions_free(bl_slurm_partitions *partitions);

/* Records that a setting has no effect. */
bool bl_slurm_ignore(bl_names *ignored, const char *setting, bl_error *error);

#endif
