/* What the plan for a pool shows to blocks (block.h), which work on its profile directly. */
#ifndef BL_SIM_PLAN_POOL_H
#define BL_SIM_PLAN_POOL_H

#include "sim/plan/plan_type.h"
#include "sim/plan/profile.h"

/* The free cores, for any layer of a plan whose base is a pool. */
bl_profile *bl_pool_profile(bl_plan *plan);

#endif
