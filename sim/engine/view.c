/* What a policy may ask of the engine. Every decision is checked here. */
#include "base/units.h"
#include "sim/engine/state.h"

bl_time bl_view_now(const bl_view *view)
{
    return view->now;
}

bl_time bl_view_origin(const bl_view *view)
{
    return view->setup.job_count > 0 ? BL_MAX(view->setup.jobs[0].eligible, view->setup.begin) : 0;
}

bl_plan *bl_view_plan(bl_view *view)
{
    return view->plan;
}

int32_t bl_view_cores(const bl_view *view)
{
    return view->setup.machine->cores;
}

uint64_t bl_view_seed(const bl_view *view)
{
    return view->setup.seed;
}

const bl_request *bl_view_waiting(const bl_view *view)
{
    return (const bl_request *)view->waiting.first;
}

const bl_request *bl_view_running(const bl_view *view)
{
    return (const bl_request *)view->running.first;
}

/* NULL for a request that the policy made up, or whose job has gone. */
static bl_live_job *live_job(const bl_request *job)
{
    bl_live_job *live = job ? job->handle : NULL;
    return live && live->stage != BL_UNUSED && live->request.order == job->order ? live : NULL;
}

const bl_request *bl_view_next(const bl_request *job)
{
    const bl_live_job *live = live_job(job);
    return live ? (const bl_request *)live->next : NULL;
}

uint64_t bl_view_disturbances(const bl_view *view)
{
    return view->schedule.disturbances;
}

/* Keeps the curve as the job's user declares it. */
static bool fetch_curve(bl_view *view, bl_live_job *job)
{
    if (!view->setup.utility || view->failed)
        return false;
    const bl_job *submitted = &view->setup.jobs[job->request.index];
    bl_curve curve;
    bl_utility_curve(view->setup.utility, submitted, &curve);
    job->curve = bl_duplicate(curve.points, curve.count, sizeof *curve.points, &view->error);
    job->curve_count = curve.count;
    view->failed = !job->curve;
    double claim = bl_utility_claim(view->setup.utility, submitted);
    for (size_t i = 0; job->curve && i < curve.count; i++)
        job->curve[i].value *= claim;
    return !view->failed;
}

double bl_view_value(bl_view *view, const bl_request *job, bl_time end)
{
    bl_live_job *live = live_job(job);
    if (!live || (!live->curve && !fetch_curve(view, live)))
        return 0;
    return bl_curve_value(live->curve, live->curve_count, end - job->submit);
}

void bl_engine_blame_policy(bl_view *engine, const bl_request *job, const char *complaint)
{
    if (engine->failed)
        return;
    const bl_setup *setup = &engine->setup;
    bool known = job && job->index < setup->job_count;
    engine->failed = true;
    bl_error_set(&engine->error, "policy %s, at time %s s: job %s %s", setup->policy->text,
                 bl_exact_seconds(engine->now).text,
                 known ? bl_names_text(&setup->names->ids, setup->jobs[job->index].id) : "(none)",
                 complaint);
}

bool bl_view_try_start(bl_view *view, const bl_request *job)
{
    bl_live_job *live = live_job(job);
    if (!view->in_pass)
        bl_engine_blame_policy(view, job, "was started outside a scheduling pass");
    else if (live && live->stage == BL_RUNNING)
        bl_engine_blame_policy(view, job, "was started twice");
    else if (!live || live->stage != BL_WAITING)
        bl_engine_blame_policy(view, job, "was started but is not waiting");
    else if (!view->failed && live->request.shape.cores <= bl_plan_free_cores(view->plan) &&
             bl_plan_reserve(view->plan, &live->request, view->now, &live->slot)) {
        view->failed = !bl_engine_start(view, live);
        return true;
    }
    return false;
}

void bl_view_start(bl_view *view, const bl_request *job)
{
    if (!bl_view_try_start(view, job) && !view->plan->out_of_memory)
        bl_engine_blame_policy(view, job, "was started but does not fit");
}

void bl_view_preempt(bl_view *view, const bl_request *job)
{
    bl_live_job *live = live_job(job);
    if (!view->in_pass || !live || live->stage != BL_RUNNING)
        bl_engine_blame_policy(view, job, "was preempted outside a pass, or is not running");
    else if (job->start == view->now)
        bl_engine_blame_policy(view, job, "was preempted at the instant of its start");
    else if (!view->failed)
        view->failed = !bl_engine_interrupt(view, live, BL_PREEMPTED);
}

void bl_view_wake(bl_view *view, bl_time time)
{
    if (time > view->now && time < view->wake)
        view->wake = time;
}

bool bl_view_is_checked(const bl_view *view)
{
    return view->schedule.promises || view->setup.observer;
}

void bl_view_promise(bl_view *view, const bl_request *job, bl_time time)
{
    const bl_observer *observer = view->setup.observer;
    if (observer && observer->promise)
        observer->promise(observer->context, job, time);
    bl_time *promises = view->schedule.promises;
    if (promises && live_job(job) && time < promises[job->index])
        promises[job->index] = time;
}
