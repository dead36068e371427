/* The generic resources of nodes: a list such as gpu:a100:4,bandwidth:no_consume:2K, and gres.conf.
 */
#ifndef BL_WORKLOADS_MACHINE_SLURM_GRES_H
#define BL_WORKLOADS_MACHINE_SLURM_GRES_H

#include "sim/machine.h"
#include "workloads/machine/slurm/remarks.h"

/* Gives the group, which has none yet, its GPUs, their types and its other resources. */
bool bl_slurm_gres_give(const char *list, bl_machine *machine, bl_node_group *group,
                        bl_slurm_remarks *remarks, bl_error *error);

/* Whether two lists say the same, apart from the sockets that scontrol adds in parentheses. */
bool bl_slurm_gres_equal(const char *a, const char *b);

/* The nodes' own lines say what they have. So this only remarks on what else a gres.conf holds. */
bool bl_slurm_gres_conf_read(const char *path, bl_slurm_remarks *remarks, bl_error *error);

#endif
