/* Slurm's two schedulers, which both go through the queue in order of priority.
 *
 * The main loop starts jobs until one does not fit. That job blocks its partition: no later job may
 * start on those nodes. It runs after submissions and ends, on the first jobs of the queue, and
 * every sched_interval on all of them.
 *
 * The backfill loop runs every bf_interval. It plans from nothing each time, so a planned start is
 * no promise. A job that cannot start gets a fence around the nodes of its earliest slot, and a
 * later job starts if it fits around all the fences so far. With 4 nodes, of which A has 3 until
 * 60:
 *
 *     B, 4 nodes for 30     main loop: does not fit, and blocks     backfill: fenced over [60, 90)
 *     C, 1 node for 100     blocked                                 backfill: fenced from 90
 *     D, 1 node for 40      blocked                                 backfill: starts now
 *
 * In both loops a job that a limit holds is passed over, so it neither blocks nor gets a fence. */
#ifndef BL_POLICIES_SLURM_LOOPS_H
#define BL_POLICIES_SLURM_LOOPS_H

#include "policies/slurm/state.h"

/* Works out once what every pass will ask about a new entry, which has its standing. */
void bl_slurm_prepare_entry(bl_slurm *slurm, const bl_request *job, bl_entry *entry);

/* Looks at no more than `depth` jobs. */
void bl_slurm_main_loop(bl_slurm *slurm, int64_t depth);
void bl_slurm_backfill_loop(bl_slurm *slurm);

#endif
