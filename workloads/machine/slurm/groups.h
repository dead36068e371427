/* Slurm's nodes, turned into a machine's groups. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_GROUPS_H
#define BL_WORKLOADS_MACHINE_SLURM_GROUPS_H

#include "sim/machine.h"
#include "workloads/machine/slurm/nodes.h"

/* What SelectTypeParameters has jobs take, besides cores. */
typedef struct bl_slurm_consumables {
    bool sockets, memory;
} bl_slurm_consumables;

/* Call after the last selection. It sets the `group` of every node that is present. */
bool bl_slurm_make_groups(bl_slurm_nodes *nodes, const bl_slurm_consumables *consumed,
                          bl_machine *machine, bl_slurm_remarks *remarks, bl_error *error);

#endif
