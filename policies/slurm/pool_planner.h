/* The planner for a pool of processors, and for a cluster that pairs jobs. The engine's plan says
 * when and where a job fits, so starts are predicted exactly, and a reservation is a fence. */
#ifndef BL_POLICIES_SLURM_POOL_PLANNER_H
#define BL_POLICIES_SLURM_POOL_PLANNER_H

#include "policies/slurm/state.h"

/* NULL on failure. */
bl_slurm_planner *bl_pool_planner(bl_slurm *slurm, bl_error *error);

#endif
