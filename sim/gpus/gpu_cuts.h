/* Nodes whose GPUs are cut into MIG slices (sim/gpus/mig.h). As under Slurm, each slice is one of
 * the node's GPUs, with its profile for a type. So these two describe the same node:
 *
 *     "gpus": 2, "gpu_type": "a100", "mig": "3g.20gb:2"
 *     "gpus": 3, "gpu_type": "a100:1,3g.20gb:2"
 *
 * The first is turned into the second, which is all that a run sees. */
#ifndef BL_SIM_GPUS_GPU_CUTS_H
#define BL_SIM_GPUS_GPU_CUTS_H

#include "sim/machine.h"

/* `list` counts the slices of one node, or is "none". It replaces any that the group had. */
bool bl_group_set_mig(bl_machine *machine, bl_node_group *group, const char *list, bl_error *error);

/* Makes the group's GPUs whole again until the next bl_machine_cut_gpus, to change them. */
bool bl_group_join_gpus(bl_machine *machine, bl_node_group *group, bl_error *error);

/* Cuts the groups that have a `mig`, and takes stock of all slices and whole GPUs. Call it after
 * the last change to the groups. Fails if a group has too few GPUs for its slices. */
bool bl_machine_cut_gpus(bl_machine *machine, bl_error *error);

/* Counting a GPU that is cut once. */
static inline int32_t bl_group_physical_gpus(const bl_node_group *group)
{
    return group->cut.gpus ? group->cut.gpus : group->each.gpus;
}

int64_t bl_machine_physical_gpus(const bl_machine *machine);

#endif
