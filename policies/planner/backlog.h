/* The planner's bids that are too far down the order to matter yet.
 *
 * A bid's worth never rises, so the density that it last had is a bound. The bids are in a heap by
 * that bound, and only the top one is appraised anew: if it stays on top, it is the densest. Each
 * bid's expiry, when it ceases to be one, is worked out once as it joins, and kept in a second
 * heap. So a pass costs nothing for the bids that it does not need. */
#ifndef BL_POLICIES_PLANNER_BACKLOG_H
#define BL_POLICIES_PLANNER_BACKLOG_H

#include "base/heap.h"
#include "policies/planner/ordering.h"

/* Start with only the first three set. It uses its jobs' notes; see bl_view_note. */
typedef struct bl_backlog {
    bl_view *view;
    bl_appraiser *worth;
    bl_time max_wait; /* a bid expires when it has waited so long, if it is not worthless sooner */
    size_t count;
    bl_heap by_density, by_expiry;
} bl_backlog;

/* The bid's density must be that of this instant. */
bool bl_backlog_add(bl_backlog *backlog, const bl_bid *bid, bl_error *error);

/* False if the job is not in it. */
bool bl_backlog_remove(bl_backlog *backlog, const bl_request *job);

/* Removes a bid that has expired and returns its job; NULL if there is none. */
const bl_request *bl_backlog_take_expired(bl_backlog *backlog);

/* The densest bid, and the oldest among equals; NULL if there is none. It lasts until the next
 * call of any function here. Expired bids must have been taken first. */
const bl_bid *bl_backlog_densest(bl_backlog *backlog);

void bl_backlog_free(bl_backlog *backlog);

#endif
