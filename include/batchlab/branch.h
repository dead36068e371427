/* Looking ahead: a branch is a copy of a run at one decision, in which to try a choice.
 *
 *     batchlab_branch *branch = batchlab_branch_open(view, BATCHLAB_AS_REQUESTED, error);
 *     bl_view_try_start(batchlab_branch_view(branch), batchlab_branch_request(branch, job));
 *     batchlab_branch_play(branch, "easy", error);
 *     for (size_t i = 0; (row = batchlab_branch_job(branch, i)); i++)
 *         waited += row->start - row->arrival;
 *     batchlab_branch_free(branch);
 *
 * A branch holds only what a scheduler knows. It has the jobs that are waiting, running (on their
 * nodes) or suspended, the limits, and the outages that are announced or have begun. In it no job
 * arrives or is cancelled, no node fails, and no job runs for its true time. Nor has it anything of
 * the policy's: no state, reservation or wish to be woken. Nothing done in it affects the run.
 *
 * Ownership and lifetime: the caller frees a branch before its run is over, or at the latest in the
 *   policy's `destroy`. The run may go on meanwhile, and a branch's own branches may outlast it.
 * Threads: a branch belongs to one thread at a time.
 * Failure: as in batchlab/library.h. Misuse of a branch's view fails its next step or play. The
 *   branch can then only be freed. */
#ifndef BATCHLAB_BRANCH_H
#define BATCHLAB_BRANCH_H

#include "batchlab/library.h"

typedef struct batchlab_branch batchlab_branch;

/* For how long the jobs of a branch run. The two differ only under a predictor. */
typedef enum batchlab_run_times {
    BATCHLAB_AS_REQUESTED, /* for their `limit`; one that is past it, until its planned end */
    BATCHLAB_AS_PLANNED,   /* for their `planned` */
} batchlab_run_times;

/* Copies the run behind `view`, which may be another branch's, with its decision still open. It
 * takes time in proportion to the live jobs and the machine. It fails outside a pass. */
BL_API batchlab_branch *batchlab_branch_open(const bl_view *view, batchlab_run_times run_times,
                                             bl_error *error);

/* Accepts NULL. The branch's view, requests and rows go with it. */
BL_API void batchlab_branch_free(batchlab_branch *branch);

/* For looking and deciding, as any policy does. Its requests are its own, with their own `index`,
 * `limit_class` and `shape.kind`. It lasts until the branch is played or freed. */
BL_API bl_view *batchlab_branch_view(batchlab_branch *branch);

/* The branch's request for a job of the view that it was opened from, of which only the `index` is
 * read. NULL if the branch has no such job, or it is not waiting, running or suspended there. */
BL_API const bl_request *batchlab_branch_request(const batchlab_branch *branch,
                                                 const bl_request *original);

/* Ends the open decision and advances to the next, as batchlab_simulation_step does. */
BL_API const batchlab_step *batchlab_branch_step(batchlab_branch *branch, bl_error *error);

/* Lets a policy, written as for `--policy`, finish the open decision and make all the others. It
 * begins afresh, with no memory of the run. The branch is then over, and only its rows are left.
 *
 * It fails if the branch is over or has a suspended job, or for a policy that needs the site's
 * accounts, as `slurm` does. The branch is then unchanged. */
BL_API bool batchlab_branch_play(batchlab_branch *branch, const char *policy, bl_error *error);

/* What has become of a job in a branch. It may grow at its end. */
typedef struct batchlab_forecast {
    size_t size;
    uint32_t index;     /* the job's, in the view that the branch was opened from */
    bl_time arrival;    /* when its wait began */
    bl_time start, end; /* of its last attempt; each is BL_NEVER until it has come */
} batchlab_forecast;

/* The row of the job with this `index` in the branch, counting from 0; NULL past the last. It is
 * the branch's, and is brought up to date whenever it is asked for. */
BL_API const batchlab_forecast *batchlab_branch_job(batchlab_branch *branch, size_t index);

#endif
