/* Backfill on a cluster: when and where a waiting job is to start. See also planner.h. */
#ifndef BL_POLICIES_SLURM_NODES_BACKFILL_H
#define BL_POLICIES_SLURM_NODES_BACKFILL_H

#include "policies/slurm/nodes/choice.h"

void bl_nodes_begin_backfill(bl_nodes *self);

/* Slurm books a running job's licences, and its nodes if it has them whole and for certain. */
void bl_nodes_book_resident(bl_nodes *self, const bl_resident *resident);

bool bl_nodes_might_start(bl_slurm_planner *planner, const bl_slurm_try *attempt);

bl_verdict bl_nodes_backfill(bl_slurm_planner *planner, const bl_slurm_try *attempt);

#endif
