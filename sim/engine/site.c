/* What a policy may ask about the site: the functions of batchlab/site.h. */
#include "sim/engine/misuse.h"

int32_t bl_view_nodes(const bl_view *view)
{
    return view->setup.machine->nodes;
}

const char *bl_view_resource(const bl_view *view, uint32_t resource)
{
    const bl_machine *machine = view->setup.machine;
    return resource < bl_machine_resource_count(machine)
               ? bl_machine_resource(machine, resource).name
               : NULL;
}

static bool require(bl_view *view, bool holds, const char *call, const char *complaint)
{
    if (!holds)
        bl_engine_blame(view, call, NULL, complaint);
    return holds;
}

static bool require_queue(bl_view *view, const char *call, uint32_t queue)
{
    return require(view, queue < bl_names_count(&view->setup.names->queues), call,
                   "there is no such queue");
}

static bool require_resource(bl_view *view, const char *call, uint32_t resource)
{
    return require(view, resource < bl_machine_resource_count(view->setup.machine), call,
                   "there is no such resource");
}

double bl_view_capacity(bl_view *view, uint32_t queue, uint32_t resource)
{
    if (!require_resource(view, __func__, resource) ||
        (queue != BL_ANY_QUEUE && !require_queue(view, __func__, queue)))
        return 0;
    const bl_machine *machine = view->setup.machine;
    bl_resource row = bl_machine_resource(machine, resource);
    if (queue == BL_ANY_QUEUE || bl_machine_is_pool(machine) || row.type->scope != BL_ON_NODES)
        return row.total;
    double total = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (bl_machine_admits(machine, g, &view->setup.queues[queue], ""))
            total += group->count * (double)bl_group_amount(group, resource);
    }
    return total;
}

int64_t bl_view_amount(bl_view *view, const bl_request *job, uint32_t resource)
{
    const bl_live_job *live = bl_engine_find(view, __func__, job);
    return live && require_resource(view, __func__, resource)
               ? bl_job_amount(view->setup.demands, &view->setup.jobs[live->request.index],
                               resource)
               : 0;
}

const bl_queue_facts *bl_view_queue(bl_view *view, uint32_t queue)
{
    return require_queue(view, __func__, queue) ? &view->queue_facts[queue] : NULL;
}

static size_t association_count(const bl_view *view)
{
    return view->setup.accounts ? view->setup.accounts->associations.count : 0;
}

const bl_association *bl_view_association(const bl_view *view, uint32_t number)
{
    return number < association_count(view) ? &view->setup.accounts->associations.items[number]
                                            : NULL;
}

const bl_past_use *bl_view_past_use(const bl_view *view, size_t number)
{
    const bl_accounts *accounts = view->setup.accounts;
    return accounts && number < accounts->history.count ? &accounts->history.items[number] : NULL;
}

uint32_t bl_view_association_of(bl_view *view, const bl_request *job)
{
    const bl_live_job *live = bl_engine_find(view, __func__, job);
    return live && association_count(view) > 0
               ? view->setup.accounts->association_of[live->request.index]
               : 0;
}

double bl_view_billing(bl_view *view, const bl_request *job)
{
    const bl_live_job *live = bl_engine_find(view, __func__, job);
    return live && association_count(view) > 0
               ? (double)view->setup.accounts->billing[live->request.index]
               : 0;
}

static bool can_be_limited(const bl_machine *machine, uint32_t resource)
{
    return resource == BL_JOB_COUNT || resource < BL_FIRST_EXTRA ||
           (resource < bl_machine_resource_count(machine) &&
            bl_machine_resource(machine, resource).type->scope == BL_MACHINE_WIDE);
}

void bl_view_add_limit(bl_view *view, const bl_limit *limit)
{
    const char *call = __func__;
    bool is_valid =
        require(view, view->is_creating, call, "limits can only be added in `create`") &&
        require(view, limit && limit->size == sizeof *limit && limit->name, call,
                "the limit needs its `size` and a `name`") &&
        require(view, (unsigned)limit->per <= BL_PER_ASSOCIATION && limit->most >= 0, call,
                "the limit's `per` or `most` is out of range") &&
        require(view,
                limit->per != BL_PER_ASSOCIATION || limit->association < association_count(view),
                call, "there is no such association") &&
        (limit->queue == BL_ANY_QUEUE || require_queue(view, call, limit->queue)) &&
        require(view, can_be_limited(view->setup.machine, limit->resource), call,
                "there is no such resource, or it is an extra on nodes");
    if (is_valid && !view->failed)
        view->failed = !bl_limiter_add(&view->limiter, limit, &view->error);
}
