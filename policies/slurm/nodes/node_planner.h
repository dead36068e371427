/* The planner for a cluster, which chooses nodes and plans them as Slurm does with cons_tres.
 *
 *     calendar.h     which nodes a job may have at all       fitting.h     where and when it fits
 *     timetable.h    which are reserved for waiting jobs     occupancy.h   what is free now
 *     choice.h       what both loops do with those           backfill.h    the backfill loop's part
 */
#ifndef BL_POLICIES_SLURM_NODES_NODE_PLANNER_H
#define BL_POLICIES_SLURM_NODES_NODE_PLANNER_H

#include "policies/slurm/state.h"

/* For the policy's `create`. NULL on failure. */
bl_slurm_planner *bl_node_planner(bl_slurm *slurm, bl_error *error);

#endif
