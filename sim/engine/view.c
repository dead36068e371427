/* What a policy may ask of the engine about the run and its jobs. */
#include "sim/engine/misuse.h"

bl_time bl_view_now(const bl_view *view)
{
    return view->now;
}

bl_time bl_view_origin(const bl_view *view)
{
    return bl_engine_origin(view);
}

bl_plan *bl_view_plan(bl_view *view)
{
    if (view->is_choosing)
        bl_engine_blame(view, __func__, NULL, "a selector may not use the plan");
    return view->policy_plan;
}

int32_t bl_view_cores(const bl_view *view)
{
    return view->setup.machine->cores;
}

uint64_t bl_view_seed(const bl_view *view)
{
    return view->setup.seed;
}

bool bl_view_has_limits(const bl_view *view)
{
    return view->schedule.limits.count > 0;
}

bool bl_view_has_cancellations(const bl_view *view)
{
    for (size_t i = 0; i < view->setup.job_count; i++)
        if (view->setup.jobs[i].flags & BL_JOB_IMPATIENT)
            return true;
    return false;
}

/* The first job from here on that the policy is to see. */
static const bl_request *first_shown(const bl_live_job *job)
{
    while (job && job->engine->hides_held && job->stage == BL_WAITING &&
           bl_engine_holder(job->engine, job))
        job = job->next;
    return (const bl_request *)job;
}

const bl_request *bl_view_waiting(const bl_view *view)
{
    return first_shown(view->live.in[BL_WAITING].first);
}

const bl_request *bl_view_running(const bl_view *view)
{
    return (const bl_request *)view->live.in[BL_RUNNING].first;
}

const bl_request *bl_view_suspended(const bl_view *view)
{
    return (const bl_request *)view->live.in[BL_PAUSED].first;
}

const bl_request *bl_view_next(const bl_request *job)
{
    /* Only its handle leads from a request to its run, so a made-up one cannot be complained of. */
    const bl_live_job *live = job ? job->handle : NULL;
    return live && (bl_live_of(job) || bl_engine_find(live->engine, __func__, job))
               ? first_shown(live->next)
               : NULL;
}

uint64_t bl_view_disturbances(const bl_view *view)
{
    return view->schedule.disturbances;
}

bool bl_view_capacity_changed(const bl_view *view)
{
    return view->capacity_changed;
}

/* Puts the workflow's curve in place of a task's own. */
static bl_task_part join_workflow(const bl_workflows *workflows, size_t job, bl_curve *curve)
{
    const bl_workflow *workflow = bl_workflow_of(workflows, job);
    if (!workflow)
        return (bl_task_part){.fraction = 1};
    bl_workflow_curve(workflows, workflow->declared, curve);
    curve->presumed = workflow->is_presumed ? curve->presumed : 0;
    return workflows->parts[job];
}

/* Keeps the curve as the job's user declares it. */
static bool fetch_curve(bl_view *view, bl_live_job *job)
{
    const bl_utility *utility = view->setup.utility;
    if (!utility || view->failed)
        return false;
    const bl_job *submitted = &view->setup.jobs[job->request.index];
    bl_curve curve;
    bl_utility_declare(utility, &utility->log->jobs.items[submitted->origin],
                       bl_job_stream(submitted), &curve);
    bl_task_part task = join_workflow(view->setup.workflows, job->request.index, &curve);
    job->curve = bl_duplicate(curve.points, curve.count, sizeof *curve.points, &view->error);
    job->curve_count = curve.count;
    job->presumed = curve.presumed;
    view->failed = !job->curve;
    double claim = bl_utility_claim(utility, submitted);
    for (size_t i = 0; job->curve && i < curve.count; i++) {
        job->curve[i].value *= claim * task.fraction;
        job->curve[i].turnaround -= task.lead;
    }
    return !view->failed;
}

double bl_view_value(bl_view *view, const bl_request *job, bl_time end)
{
    bl_live_job *live = bl_engine_find(view, __func__, job);
    if (!live || (!live->curve && !fetch_curve(view, live)))
        return 0;
    return bl_curve_value(live->curve, live->curve_count, end - job->submit);
}

bl_time bl_view_presumed_runtime(bl_view *view, const bl_request *job)
{
    bl_live_job *live = bl_engine_find(view, __func__, job);
    return live && (live->curve || fetch_curve(view, live)) ? live->presumed : 0;
}

const char *bl_view_holder(bl_view *view, const bl_request *job)
{
    const bl_live_job *live = bl_engine_find(view, __func__, job);
    const bl_limit *limit = live ? bl_engine_holder(view, live) : NULL;
    return limit ? limit->name : NULL;
}

bool bl_request_is_live(const bl_request *job)
{
    return bl_live_of(job) != NULL;
}

bool bl_request_is_waiting(const bl_request *job)
{
    const bl_live_job *live = bl_live_of(job);
    return live && live->stage == BL_WAITING;
}

const char *bl_view_any_holder(bl_view *view, const bl_request *job)
{
    const bl_limit *limit = bl_engine_holder(view, job->handle);
    return limit                 ? limit->name
           : view->policy_holder ? view->policy_holder(view->policy_state, job)
                                 : NULL;
}

bl_obstacle bl_view_obstacle(bl_view *view, const bl_request *job)
{
    const bl_live_job *live = job->handle;
    return bl_view_any_holder(view, job) ? BL_LIMITED
           : live->is_shifted            ? BL_SHIFTED
                                         : view->plan->type->obstacle(view->plan, job);
}

const bl_policy *bl_view_decider(const bl_view *view)
{
    return view->decider;
}

bool bl_view_is_checked(const bl_view *view)
{
    return view->schedule.promises || view->setup.observer;
}
