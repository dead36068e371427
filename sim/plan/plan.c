#include "sim/plan/plan_type.h"
#include "sim/site_view.h"

void bl_plan_advance(bl_plan *plan, bl_time now)
{
    plan->now = now;
    if (plan->type->advance)
        plan->type->advance(plan);
}

int32_t bl_plan_free_cores(const bl_plan *plan)
{
    return plan->type->free_cores(plan);
}

bl_room bl_plan_room(const bl_plan *plan)
{
    return plan->type->room(plan);
}

bl_time bl_plan_earliest(bl_plan *plan, const bl_request *job, bl_time latest)
{
    return plan->type->earliest(plan, job, latest);
}

bool bl_plan_reserve(bl_plan *plan, const bl_request *job, bl_time latest, bl_slot *slot)
{
    return plan->type->reserve(plan, job, latest, slot);
}

void bl_plan_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    if (slot->start != BL_NEVER)
        plan->type->release(plan, job, slot);
}

size_t bl_plan_improve_many(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    if (slot->start != BL_NEVER)
        return plan->type->improve(plan, job, slot, count);
    plan->type->reserve(plan, job, BL_NEVER, slot);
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

bool bl_plan_fence(bl_plan *plan, const bl_request *job, bl_time latest, bl_time resolution,
                   bl_slot *slot)
{
    return plan->type->fence(plan, job, latest, resolution, slot);
}

void bl_plan_withdraw(bl_plan *plan, const bl_queue *queue)
{
    plan->type->withdraw(plan, queue);
}
