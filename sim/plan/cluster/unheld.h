/* The profile of the whole machine's cores that no placement holds, a draft apart. It settles
 * questions about wide jobs without a look at the nodes. Keeping it is dear where many narrow jobs
 * run, so it lapses when nobody asks for it, and is built again when somebody does. */
#ifndef BL_SIM_PLAN_CLUSTER_UNHELD_H
#define BL_SIM_PLAN_CLUSTER_UNHELD_H

#include "sim/plan/cluster/state.h"

/* Call for each change to what a placement holds in the steps. */
void bl_unheld_add(bl_cluster *cluster, bl_time start, bl_time end, int32_t cores);

/* Call if a reservation may have come to overlap something else before `until`. */
static inline void bl_unheld_overbook(bl_cluster *cluster, bl_time until)
{
    cluster->overbooked_until = BL_MAX(cluster->overbooked_until, until);
}

/* NULL while nodes may be overbooked, since what they lack would hide what others have free. */
const bl_profile *bl_unheld(bl_cluster *cluster);

#endif
