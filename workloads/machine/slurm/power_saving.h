/* SuspendTime and the settings that go with it, from the cluster's, partitions' and nodes' lines.
 */
#ifndef BL_WORKLOADS_MACHINE_SLURM_POWER_SAVING_H
#define BL_WORKLOADS_MACHINE_SLURM_POWER_SAVING_H

#include "workloads/machine/slurm/partitions.h"

/* Sets `power_saving` once the machine has its groups, so that these lists split none of them. The
 * rules are kept even without a SuspendTime, for --power-saving to use. */
bool bl_slurm_power_saving_read(const bl_slurm_partitions *partitions,
                                const bl_slurm_settings *cluster, bl_machine *machine,
                                bl_error *error);

#endif
