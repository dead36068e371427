/* A branch is a small run of its own, made from the live jobs of another; batchlab/branch.h says
 * what it has. It is built up from what a scheduler knows, and not cut down from a copy, so that
 * the other run's events, which hold its future, never reach it. */
#ifndef BL_SIM_BRANCH_H
#define BL_SIM_BRANCH_H

#include "sim/engine.h"

typedef struct bl_branch {
    bl_view *engine; /* with a pass open, at first */
    size_t count;    /* of its jobs, but for those that are only clearing, which come last */

    struct bl_twig {
        uint32_t index;                     /* in the other run; they rise */
        const struct bl_live_job *original; /* while it is made; NULL for one about to return */
        struct bl_live_job *live;           /* its first here, which may since have been reused */
    } * twigs;                              /* by job */

    /* What the engine borrows. */
    bl_job *jobs;
    bl_machine machine;
    bl_power_cap power_cap;
    bl_accounts accounts;
    bl_interference pairing;
    uint32_t *apps;
    bl_workflows workflows;
} bl_branch;

/* It fails unless the trunk is in a pass, under a policy that uses only the public view. The branch
 * borrows the policy, which has no `schedule` if it stands in for the trunk's, and what the first
 * run of its line borrows. NULL with an error. */
bl_branch *bl_branch_create(const bl_view *trunk, const bl_spec *policy, bool runs_as_planned,
                            bl_error *error);
void bl_branch_destroy(bl_branch *branch);

/* The number in the branch of the trunk's job `index`; `count` if it has none. */
size_t bl_branch_find(const bl_branch *branch, uint32_t index);

/* NULL unless the job is waiting, running or suspended. */
const bl_request *bl_branch_request(const bl_branch *branch, size_t job);

/* When the job's latest attempt began; BL_NEVER while it waits. */
bl_time bl_branch_start(const bl_branch *branch, size_t job);

/* Only its `arrival` holds until the job has ended. */
const bl_outcome *bl_branch_outcome(const bl_branch *branch, size_t job);

#endif
