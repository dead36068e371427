/* Finding when and where a job fits on a cluster. No search changes what is planned. */
#ifndef BL_SIM_PLAN_CLUSTER_SEARCH_H
#define BL_SIM_PLAN_CLUSTER_SEARCH_H

#include "sim/plan/cluster/state.h"

/* The job's earliest start within the terms, or BL_NEVER. Its parcels are left in `found`. */
bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, const bl_terms *terms);

/* Sets the split. For a kind that selects it sets the layout too, and the split is only a bound on
 * what nodes could give. */
void bl_cluster_split(const bl_cluster *cluster, const bl_shape *shape, bl_split *split,
                      bl_layout *layout);

#endif
