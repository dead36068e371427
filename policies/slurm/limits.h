/* Slurm's limits on users, accounts and associations, handed to the engine to enforce. */
#ifndef BL_POLICIES_SLURM_LIMITS_H
#define BL_POLICIES_SLURM_LIMITS_H

#include "policies/slurm/config.h"

/* For the policy's `create`. A job that is over one of these all by itself, which Slurm would hold
 * for ever, may run alone. */
void bl_slurm_add_limits(const bl_slurm_config *config, bl_view *view);

#endif
