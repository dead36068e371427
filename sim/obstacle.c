#include "sim/obstacle.h"

#include "base/memory.h"
#include "sim/plan/plan_type.h"

static bool is_free(bl_plan *plan, bl_shape shape)
{
    bl_request instant = {.size = sizeof instant, .shape = shape, .planned = 1};
    return shape.cores <= bl_plan_free_cores(plan) &&
           bl_plan_earliest(plan, &instant, plan->now) != BL_NEVER;
}

bl_obstacle bl_find_obstacle(bl_plan *plan, const bl_request *job)
{
    if (is_free(plan, job->shape))
        return BL_OUTRANKED;
    bl_shape without_memory = job->shape;
    without_memory.memory = 0;
    if (job->shape.memory > 0 && is_free(plan, without_memory))
        return BL_LACKS_MEMORY;
    bl_shape only_gpus = without_memory;
    only_gpus.cores =
        BL_MIN(job->shape.cores, job->shape.nodes ? job->shape.nodes : job->shape.gpus);
    return job->shape.gpus > 0 && !is_free(plan, only_gpus) ? BL_LACKS_GPUS : BL_LACKS_CORES;
}

const char *bl_rejection_cause(bl_obstacle obstacle)
{
    switch (obstacle) {
    case BL_OVER_QUEUE_LIMITS:
        return "breaking their queue's limits";
    case BL_OVER_LIMIT:
        return "needing more than a --limit allows";
    case BL_NEVER_FITS:
        return "needing more than the machine, or their queue's nodes, can ever give";
    case BL_NOT_ADMITTED:
        return "costing more than a whole grant";
    default:
        return "having no recorded wait to show under `recorded`";
    }
}
