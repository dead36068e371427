/* Finding when and where a job fits on a cluster. No search changes what is planned. */
#ifndef BL_SIM_PLAN_CLUSTER_SEARCH_H
#define BL_SIM_PLAN_CLUSTER_SEARCH_H

#include "sim/plan/cluster/state.h"

/* The job's earliest start within the terms, or BL_NEVER. Its parcels are left in `found`. */
bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, const bl_terms *terms);

/* As in bl_plan_type. */
bool bl_cluster_can_hold(bl_plan *plan, const bl_request *job);
bl_obstacle bl_cluster_obstacle(bl_plan *plan, const bl_request *job);

#endif
