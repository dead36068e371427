/* What Slurm does with a submission: it finds the partitions that will have the job, and queues it
 * in each. */
#ifndef BL_POLICIES_SLURM_ADMISSION_H
#define BL_POLICIES_SLURM_ADMISSION_H

#include "policies/slurm/state.h"

/* For the policy's `create`, if it chooses nodes. */
bool bl_slurm_find_magnets(bl_slurm *slurm, bl_error *error);

/* Queues the job or refuses it, during a pass. Jobs must come in the order of their arrival. */
void bl_slurm_admit(bl_slurm *slurm, const bl_request *job);

/* Rejects the waiting jobs that a limit will hold for ever, where Slurm would keep them pending. */
void bl_slurm_refuse_the_hopeless(bl_slurm *slurm);

#endif
