/* What keeps a job off a cluster, for good or at present. Both are as in bl_plan_type. */
#ifndef BL_SIM_PLAN_CLUSTER_OBSTACLE_H
#define BL_SIM_PLAN_CLUSTER_OBSTACLE_H

#include "sim/plan/plan_type.h"

bool bl_cluster_can_hold(bl_plan *plan, const bl_request *job);
bl_obstacle bl_cluster_obstacle(bl_plan *plan, const bl_request *job);

#endif
