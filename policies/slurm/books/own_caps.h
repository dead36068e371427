/* The policy's own parameters MaxJobsPerUser and the like. They are in no database, so the engine
 * enforces them as it does --limit. */
#ifndef BL_POLICIES_SLURM_BOOKS_OWN_CAPS_H
#define BL_POLICIES_SLURM_BOOKS_OWN_CAPS_H

#include "policies/slurm/config.h"

/* For the policy's `create`. A job that is over one of these all by itself may run alone. */
void bl_add_own_caps(const bl_slurm_config *config, bl_view *view);

#endif
