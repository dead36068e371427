/* The profile of the cores that jobs which start at once, or have started, leave free. It settles
 * questions about wide jobs without a look at the nodes. Keeping it is dear where many narrow jobs
 * run, so it lapses when nobody asks for it, and is built again when somebody does. */
#ifndef BL_SIM_PLAN_CLUSTER_UNHELD_H
#define BL_SIM_PLAN_CLUSTER_UNHELD_H

#include "sim/plan/cluster/state.h"

/* Call for each change to what such a job holds. */
void bl_unheld_add(bl_cluster *cluster, bl_time start, bl_time end, int32_t cores);

const bl_profile *bl_unheld(bl_cluster *cluster);

#endif
