#include "sim/shortcuts.h"

#include <math.h>

#include "sim/engine/state.h"
#include "sim/select/layout.h"

/* Whether any nodes that offer enough between them will do, so that no method can miss. */
static bool takes_any_nodes(const bl_kind *kind, const bl_layout *layout)
{
    return kind->parts.count == 0 && kind->required_nodes == 0 && !layout->contiguous &&
           layout->gpus == 0 && (int64_t)layout->max_nodes * layout->least.cores >= layout->cores;
}

bool bl_view_is_monotone(const bl_view *view, const bl_request *job)
{
    const bl_machine *machine = view->setup.machine;
    if (bl_machine_is_pool(machine))
        return true;
    if (machine->sharing == BL_PAIRED ||
        (view->power && !bl_rating_of(view->power, &job->shape)->is_firm))
        return false;
    const bl_kind *kind = bl_engine_kind(view, job->shape.kind);
    if (!kind->selects)
        return true;
    bl_layout layout = bl_layout_of(machine, kind, &job->shape);
    bool follows_switches = view->setup.selection == BL_BY_TREE && machine->switches.count > 0;
    return takes_any_nodes(kind, &layout) && (!follows_switches || layout.max_nodes == 1);
}

bool bl_view_needs_only_cores(const bl_view *view, const bl_request *job)
{
    const bl_machine *machine = view->setup.machine;
    return bl_machine_is_pool(machine) &&
           (machine->extras.count == 0 ||
            bl_engine_kind(view, job->shape.kind)->machine_wide.count == 0);
}

bl_room bl_view_room(bl_view *view)
{
    bl_room room = bl_plan_room(view->plan);
    if (!view->power || isinf(view->power->ratings.most_cores_per_unit))
        return room;
    int32_t free = bl_headroom_at(&view->power->headroom, view->now, &(bl_time){0});
    double most = ceil(BL_MAX(free, 0) * view->power->ratings.most_cores_per_unit);
    room.cores = (int32_t)fmin(room.cores, most);
    room.cores_beyond = BL_MIN(room.cores_beyond, room.cores);
    return room;
}

/* The lowest bit stands for all that is machine-wide, and groups of nodes share the others. */
uint64_t bl_view_reach(const bl_view *view, const bl_request *job)
{
    if (bl_machine_is_pool(view->setup.machine))
        return 1;
    const bl_kind *kind = bl_engine_kind(view, job->shape.kind);
    uint64_t reach = kind->machine_wide.count > 0 || view->power;
    for (size_t i = 0; i < kind->groups.count; i++)
        reach |= UINT64_C(2) << kind->groups.items[i] % 63;
    return reach;
}

const bl_request *bl_view_behind(const bl_request *job, size_t places)
{
    const bl_live_job *live = job->handle;
    while (places-- > 0)
        live = live->next;
    return &live->request;
}

bool bl_view_holds_class(const bl_view *view, uint32_t limit_class)
{
    return bl_limiter_holder(&view->limiter, limit_class) != NULL;
}

uint64_t bl_view_loosenings(const bl_view *view)
{
    return view->limiter.loosenings;
}

uint64_t bl_view_harmful_disturbances(const bl_view *view)
{
    return view->schedule.disturbances - view->harmless_disturbances;
}

bool bl_view_is_explained(const bl_view *view)
{
    return view->setup.observer != NULL;
}

bl_time bl_plan_earliest_from(bl_plan *plan, const bl_request *job, bl_time from)
{
    return plan->type->earliest(plan, job, &(bl_terms){.from = from, .latest = BL_NEVER});
}

void bl_plan_reserve_from(bl_plan *plan, const bl_request *job, bl_time from, bl_slot *slot)
{
    plan->type->reserve(plan, job, &(bl_terms){.from = from, .latest = BL_NEVER}, slot);
}
