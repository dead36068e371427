/* Slurm's loops decide which job to try next; a planner tries it. There are two: one that chooses
 * nodes and plans them as Slurm does (nodes/), and one that leaves both to the engine's plan, for
 * machines on which Slurm's way has no meaning. */
#ifndef BL_POLICIES_SLURM_PLANNER_H
#define BL_POLICIES_SLURM_PLANNER_H

#include "policies/slurm/queue.h"
#include "policies/slurm/residents.h"

typedef enum bl_verdict {
    BL_STARTED,
    BL_MUST_WAIT,   /* for other jobs to end; in the main loop it blocks its partition */
    BL_FORBIDDEN,   /* by a limit, on the nodes that it would get */
    BL_NEEDS_POWER, /* it has its nodes, but the cap is in its way */
    BL_PASSED_OVER, /* no job's end would help it */
    BL_RESERVED,    /* only in the backfill loop, as is the next */
    BL_PLAN_IS_FULL,
} bl_verdict;

typedef struct bl_slurm_try {
    bl_entry *entry;
    const bl_request *job;
    bl_time duration; /* for which backfill plans it */
    bool may_start;   /* not if an equal job has just failed to */
    bool may_wait;    /* whether a later start is of any interest */
    bool may_reserve;
} bl_slurm_try;

typedef struct bl_slurm_planner bl_slurm_planner;

typedef struct bl_slurm_planner_type {
    void (*destroy)(bl_slurm_planner *planner);

    /* These four may be NULL, as may `end_pass`. */

    /* Completes a new entry. Returns why the job could never run there, or NULL. */
    const char *(*admit)(bl_slurm_planner *planner, const bl_request *job, bl_entry *entry);
    /* Hears of a resident that has come (1) or is going (-1). */
    void (*count)(bl_slurm_planner *planner, bl_resident *resident, int sign);
    /* Called at each instant before any pass. It may refuse and stop jobs. */
    void (*advance)(bl_slurm_planner *planner);
    void (*begin_pass)(bl_slurm_planner *planner, bool is_backfill);

    void (*end_pass)(bl_slurm_planner *planner);

    /* For the main loop. `block` keeps all later jobs off the entry's partition, and returns
     * whether that leaves no node at all. */
    bl_verdict (*start)(bl_slurm_planner *planner, const bl_slurm_try *attempt);
    bool (*block)(bl_slurm_planner *planner, const bl_entry *entry);

    /* For the backfill loop. Once `might_start` is false, it stays so until a job is stopped. */
    bool (*might_start)(bl_slurm_planner *planner, const bl_slurm_try *attempt);
    bl_verdict (*backfill)(bl_slurm_planner *planner, const bl_slurm_try *attempt);
} bl_slurm_planner_type;

/* The first member of each. */
struct bl_slurm_planner {
    const bl_slurm_planner_type *type;
};

#endif
