#include "sim/plan/screen.h"

#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"

bool bl_screen_jobs(const bl_setup *setup, bool *is_refused, bl_error *error)
{
    bool is_pool = bl_machine_is_pool(setup->machine);
    bl_kinds kinds = {.setup = setup};
    bl_plan *plan =
        is_pool ? bl_pool_plan(setup->machine->cores, error) : bl_cluster_plan(&kinds, error);
    bool ok = plan != NULL;
    bl_request request = {.size = sizeof request};
    for (size_t i = 0; ok && i < setup->job_count; i++) {
        const bl_job *job = &setup->jobs[i];
        request.shape = bl_job_shape(setup->names, job);
        ok = is_pool || bl_kinds_classify(&kinds, job, job->queue, &request.shape.kind, error);
        is_refused[i] =
            ok && !(bl_job_has_allowed_size(setup, job) && plan->type->can_hold(plan, &request));
    }
    bl_plan_destroy(plan);
    bl_kinds_free(&kinds);
    return ok;
}
