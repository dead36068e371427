/* What a built-in policy may ask in order to save time. Used as described, none of these calls
 * changes a schedule. They are not for plug-ins, as nothing checks that they are so used. */
#ifndef BL_SIM_SHORTCUTS_H
#define BL_SIM_SHORTCUTS_H

#include "batchlab/policy.h"

/* Whether less never helps the job: if it does not fit at some time, then it does not fit there
 * after more has been taken from the plan, and nor does a job that differs only in asking for more
 * time or memory. The answer is the same for all such jobs.
 *
 * It is false under pairing, where a newcomer can make a node more welcoming, for layouts that
 * a selector may miss although the nodes are there, and under a power cap for those whose draw
 * depends on how their cores are rounded. */
bool bl_view_is_monotone(const bl_view *view, const bl_request *job);

/* Whether the machine is a pool, and the job needs nothing of it but cores. */
bool bl_view_needs_only_cores(const bl_view *view, const bl_request *job);

/* bl_plan_room, but only for jobs that have arrived, of which a power cap may rule out more. */
bl_room bl_view_room(bl_view *view);

/* A bit for each part of the machine that the job may use. Jobs that have none in common are never
 * in each other's way. */
uint64_t bl_view_reach(const bl_view *view, const bl_request *job);

/* The waiting job so many places behind this one, held jobs included. There must be one. */
const bl_request *bl_view_behind(const bl_request *job, size_t places);

/* Whether a limit holds the waiting jobs of this `limit_class`. */
bool bl_view_holds_class(const bl_view *view, uint32_t limit_class);

/* While this number stays the same, every job that a limit holds stays held. */
uint64_t bl_view_loosenings(const bl_view *view);

/* As bl_view_disturbances, but without those that are known to have left every reservation good. */
uint64_t bl_view_harmful_disturbances(const bl_view *view);

/* Whether `explain` is listening. If not, nobody reads the promises of a policy that guarantees
 * nothing. */
bool bl_view_is_explained(const bl_view *view);

/* bl_plan_earliest and bl_plan_reserve with no latest start, for a job that is known not to fit
 * before `from`. */
bl_time bl_plan_earliest_from(bl_plan *plan, const bl_request *job, bl_time from);
void bl_plan_reserve_from(bl_plan *plan, const bl_request *job, bl_time from, bl_slot *slot);

#endif
