/* The public functions of the plan, each of which turns to the layer that can answer it. */
#include "sim/plan/plan_type.h"

int32_t bl_plan_free_cores(const bl_plan *plan)
{
    return plan->base->type->free_cores(plan->base);
}

bl_room bl_plan_room(const bl_plan *plan)
{
    return plan->base->type->room(plan->base);
}

bl_time bl_plan_earliest(bl_plan *plan, const bl_request *job, bl_time latest)
{
    return plan->type->earliest(plan, job, &(bl_terms){.latest = latest});
}

bool bl_plan_reserve(bl_plan *plan, const bl_request *job, bl_time latest, bl_slot *slot)
{
    return plan->type->reserve(plan, job, &(bl_terms){.latest = latest}, slot);
}

bool bl_plan_fence(bl_plan *plan, const bl_request *job, bl_time latest, bl_time resolution,
                   bl_slot *slot)
{
    /* In the terms 0 means no fence, so it is passed on as a value that the guard refuses. */
    bl_terms terms = {.latest = latest, .resolution = resolution ? resolution : -1};
    return plan->type->reserve(plan, job, &terms, slot);
}

/* A NULL slot is passed on, for the guard to complain of. */
static bool is_unreserved(const bl_slot *slot)
{
    return slot && slot->start == BL_NEVER;
}

void bl_plan_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    if (!is_unreserved(slot))
        plan->type->release(plan, job, slot);
}

size_t bl_plan_improve_many(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    if (!is_unreserved(slot))
        return plan->type->improve(plan, job, slot, count);
    bl_plan_reserve(plan, job, BL_NEVER, slot);
    return 1;
}

void bl_plan_improve(bl_plan *plan, const bl_request *job, bl_slot *slot)
{
    bl_plan_improve_many(plan, job, slot, 1);
}

void bl_plan_save(bl_plan *plan)
{
    plan->type->save(plan);
}

void bl_plan_restore(bl_plan *plan)
{
    plan->type->restore(plan);
}

void bl_plan_exclude(bl_plan *plan, uint32_t queue)
{
    plan->type->exclude(plan, queue);
}

void bl_plan_readmit(bl_plan *plan)
{
    plan->type->exclude(plan, BL_ANY_QUEUE);
}
