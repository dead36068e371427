/* Paired sharing: a job may join a node only if, at every moment of its time there, no job on the
 * node is predicted to be slowed beyond the limit. The run's profiles make the prediction. */
#ifndef BL_SIM_PLAN_CLUSTER_PAIRING_H
#define BL_SIM_PLAN_CLUSTER_PAIRING_H

#include "sim/plan/cluster/state.h"

/* These keep each node's list of neighbours. One whose end is set to its start is removed. */
void bl_pairing_add(bl_cluster *cluster, const bl_request *job, const bl_slot *slot);
void bl_pairing_set_end(bl_cluster *cluster, const bl_slot *slot, bl_time end);

/* 0 if the job may join the node at `start`; else a time before which it may not. */
bl_time bl_pairing_barred_until(bl_cluster *cluster, const bl_request *job, int32_t node,
                                bl_time start);

#endif
