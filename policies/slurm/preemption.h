/* Who may preempt whom, and what becomes of the victims. Planners choose among the candidates.
 *
 * A victim that is cancelled or requeued runs on for its grace. The preemptor does not get its
 * place, but waits for a later pass like any other job. A victim that is suspended makes way at
 * once, and keeps its claim to its nodes against all but its preemptors. */
#ifndef BL_POLICIES_SLURM_PREEMPTION_H
#define BL_POLICIES_SLURM_PREEMPTION_H

#include "policies/slurm/state.h"

/* Fills `slurm->victims` with the residents that the entry may preempt now, likeliest first, and
 * returns whether there are any. */
bool bl_slurm_find_candidates(bl_slurm *slurm, const bl_entry *entry);

/* Preempts all of `slurm->victims` for the entry. True if its job can start at once. */
bool bl_slurm_preempt(bl_slurm *slurm, const bl_entry *entry);

/* Stops the victims whose grace is over, and returns when the next one's will be. */
bl_time bl_slurm_end_graces(bl_slurm *slurm);

/* Resumes the suspended jobs that have room again. */
void bl_slurm_resume(bl_slurm *slurm);

/* The queue as a pass takes it, in which a job goes before those that it may preempt. */
const bl_entries *bl_slurm_pass_order(bl_slurm *slurm);

#endif
