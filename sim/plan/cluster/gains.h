/* A reservation had the best slot when it was made, and only a gain can open a better one. So the
 * latest gains are kept in a ring, and a reservation that none of them concerns needs no search. */
#ifndef BL_SIM_PLAN_CLUSTER_GAINS_H
#define BL_SIM_PLAN_CLUSTER_GAINS_H

#include "sim/plan/cluster/state.h"

/* The parcels have been given back over [from, until). */
void bl_gains_note(bl_cluster *cluster, const bl_parcels *parcels, bl_time from, bl_time until);

/* Whether searching again could give the reservation another slot. */
bool bl_gains_concern(bl_cluster *cluster, const bl_request *job, const bl_slot *slot);

/* A quick way to what a search would find, for a draft that takes all cores and cannot start
 * sooner: it adds what has been gained, and gives up as much at its far end. The result is in
 * `found`. False if the reservation is not of that sort. */
bool bl_gains_shift_draft(bl_cluster *cluster, const bl_request *job, const bl_slot *slot);

#endif
