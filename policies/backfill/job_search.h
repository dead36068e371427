/* Finds the job of a group that goes first, or the first that fits, without looking at the others.
 *
 * Each node of a group's tree has a "corner": a made-up job with the least planned time, the least
 * memory and the earliest arrival of those below it. No real job there fits unless the corner does,
 * and none ranks ahead of it. So the search goes down into the better half first, and leaves out
 * every node whose corner does not fit or cannot beat the best job found so far.
 *
 * Say that 8 GB are free for 3 hours, and jobs go in arrival order:
 *
 *     corners                4 GB, 1 h
 *                16 GB, 1 h              4 GB, 2 h
 *     jobs    16 GB, 4 h   32 GB, 1 h   6 GB, 2 h   4 GB, 9 h
 *
 * The root's corner fits. Its left half's does not, which rules out two jobs with one question to
 * the plan. The third job fits, and the fourth is not looked at, as it comes later. */
#ifndef BL_POLICIES_BACKFILL_JOB_SEARCH_H
#define BL_POLICIES_BACKFILL_JOB_SEARCH_H

#include "policies/backfill/job_groups.h"
#include "policies/backfill/wait_queue.h"

/* The key of a job that no search is to find. */
#define BL_SET_ASIDE BL_VACANT

/* Jobs are ranked by a key and then by arrival, in a heap's entry whose item is their group. */
#define BL_NO_RANK ((bl_heap_entry){.key = BL_VACANT})

typedef struct bl_job_search {
    bl_view *view;
    const bl_ranking *ranking; /* NULL to go by the group's priority or lead */
    bool shortest_first;       /* whatever the ranking */
    /* Whether to leave out jobs that are longer than the group's `longest`, and in a mixed group
     * all that do not fit now. */
    bool must_fit;
    const bl_heap_entry *behind; /* unless it is NULL, only jobs that rank behind it count */
} bl_job_search;

/* If the group has a job that ranks ahead of *best, makes the foremost its candidate, and sets
 * *best to that one's rank. If not, it returns a rank that none of its jobs is ahead of, which is
 * BL_NO_RANK if it has found that none counts. */
bl_heap_entry bl_job_search_in(const bl_job_search *search, bl_job_group *group,
                               bl_heap_entry *best);

/* Whether the corner of a node fits now. The group's jobs must be monotone: see sim/shortcuts.h. */
bool bl_corner_fits(bl_view *view, const bl_job_group *group, size_t node);

#endif
