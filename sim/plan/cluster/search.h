/* Finding when and where a job fits on a cluster. No search changes what is planned. */
#ifndef BL_SIM_PLAN_CLUSTER_SEARCH_H
#define BL_SIM_PLAN_CLUSTER_SEARCH_H

#include "sim/plan/cluster/state.h"

/* The job's earliest start within the terms, or BL_NEVER. Its parcels are left in `found`. */
bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, const bl_terms *terms);

/* Sets the job's split. For a kind that selects it sets the layout too, and the split is only a
 * bound on what nodes could give. */
void bl_cluster_split(const bl_cluster *cluster, const bl_shape *shape, bl_split *split,
                      bl_layout *layout);

/* Whether the node could take a piece of the job at some start up to `latest`. */
bool bl_cluster_node_could_help(const bl_cluster *cluster, int32_t node, const bl_request *job,
                                const bl_split *split, bl_time latest);

/* As in bl_plan_type. */
bool bl_cluster_can_hold(bl_plan *plan, const bl_request *job);
bl_obstacle bl_cluster_obstacle(bl_plan *plan, const bl_request *job);

#endif
