/* More of the view, for built-in policies that imitate a production scheduler. It is not part of
 * the plug-in interface. */
#ifndef BL_SIM_SITE_VIEW_H
#define BL_SIM_SITE_VIEW_H

#include "batchlab/policy.h"
#include "sim/accounts.h"
#include "sim/machine.h"

const bl_machine *bl_view_machine(const bl_view *view);
const bl_queue *bl_view_queue(const bl_view *view, const bl_request *job);

/* For a policy that only learns its guarantee when it is created. */
void bl_view_guarantee(bl_view *view, bl_guarantee guarantee);

/* NULL if the run has none. */
const bl_accounts *bl_view_accounts(const bl_view *view);

/* Whether a node has failed, or an outage or repair has ended, at this instant. */
bool bl_view_capacity_changed(const bl_view *view);

/* Preempts as few of `victims`, which are running, as it takes to start the job, sparing the last
 * ones first. If all of them are not enough, it does nothing and returns false. */
bool bl_view_start_by_preempting(bl_view *view, const bl_request *job, const bl_request **victims,
                                 size_t count);

/* Tells an observer that a limit, named by a string constant, holds the job back in this pass. */
void bl_view_remark_limit(bl_view *view, const bl_request *job, const char *limit);

/* Reserves as bl_plan_reserve does, but takes whole nodes, from just before the multiple of
 * `resolution` at or before its start, until the one at or after its end. */
bool bl_plan_fence(bl_plan *plan, const bl_request *job, bl_time latest, bl_time resolution,
                   bl_slot *slot);

/* Keeps every job off the queue's nodes, until it is called with NULL. */
void bl_plan_withdraw(bl_plan *plan, const bl_queue *queue);

/* bl_plan_improve for `count` equal jobs with equal slots, which only a pool has: moves as many as
 * fit where the first would go, sets `slot` to theirs, and returns how many. If none moves, all do,
 * to where they were. */
size_t bl_plan_improve_many(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count);

#endif
