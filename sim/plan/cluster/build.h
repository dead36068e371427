/* The making and freeing of a cluster's state. */
#ifndef BL_SIM_PLAN_CLUSTER_BUILD_H
#define BL_SIM_PLAN_CLUSTER_BUILD_H

#include "sim/plan/cluster/state.h"

/* Completes a state that has its machine and pairing. It must be destroyed even if this fails. */
bool bl_cluster_build(bl_cluster *cluster, bl_error *error);
void bl_cluster_destroy(bl_plan *plan);

#endif
