/* The planner's bids, in the order in which they are served.
 *
 * That is the `window` densest, which the planner reorders, and then the others by density. A pass
 * seldom gets far beyond the window, so when there are many more they wait in a backlog, and are
 * drawn from it one by one. The planner sees the same bids with the same ranks either way. */
#ifndef BL_POLICIES_PLANNER_BIDS_H
#define BL_POLICIES_PLANNER_BIDS_H

#include "policies/backfill/wait_queue.h"
#include "policies/planner/backlog.h"

/* Start with only the window and the backlog's settings. */
typedef struct bl_bids {
    size_t window;
    BL_VEC(bl_bid) front; /* in the last pass's order, and then the newcomers */
    size_t free;          /* in the pass under way, the first so many; limits hold the others */
    bl_backlog backlog;
    bl_time last_lined_up;
} bl_bids;

/* Brings densities up to date. The jobs of bids that have expired are brought back in `waiting`,
 * the ranked queue in which they were set aside. */
void bl_bids_appraise(bl_bids *bids, bl_wait_queue *waiting);

/* Puts the window's bids at the front, after they have been appraised. If there are no other free
 * bids they keep their order, and otherwise all free bids are in order of density. */
bool bl_bids_line_up(bl_bids *bids, bl_error *error);

/* Moves the densest bid of the backlog, which must have one, to the end of the front. */
bool bl_bids_draw(bl_bids *bids, bl_error *error);

/* It does nothing if the job is no bid. */
void bl_bids_remove(bl_bids *bids, const bl_request *job);
void bl_bids_free(bl_bids *bids);

#endif
