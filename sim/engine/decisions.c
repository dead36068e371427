/* What a policy may decide. Each decision is checked before it is carried out. */
#include "sim/engine/misuse.h"
#include "sim/engine/starting.h"
#include "sim/engine/stopping.h"
#include "sim/site_view.h"

/* The live job that a decision is about, if it is in `stage` during a pass; else NULL, with a
 * complaint. `complaint` is for a job in another stage. */
static bl_live_job *subject_of(bl_view *view, const char *call, const bl_request *job,
                               bl_stage stage, const char *complaint)
{
    bl_live_job *live = bl_engine_find(view, call, job);
    if (live && !view->in_pass)
        bl_engine_blame(view, call, job, "cannot be started or stopped outside a scheduling pass");
    else if (live && live->stage != stage)
        bl_engine_blame(view, call, job, complaint);
    return view->failed ? NULL : live;
}

static bl_live_job *starter(bl_view *view, const char *call, const bl_request *job)
{
    return subject_of(view, call, job, BL_WAITING, "was started twice");
}

/* Stopping a job as it starts could go on for ever. */
static bl_live_job *victim(bl_view *view, const char *call, const bl_request *job)
{
    bl_live_job *live = subject_of(view, call, job, BL_RUNNING, "was stopped but is not running");
    if (live && live->granted == view->now)
        bl_engine_blame(view, call, job, "was stopped at the instant of its start");
    return view->failed ? NULL : live;
}

bool bl_view_try_start(bl_view *view, const bl_request *job)
{
    bl_live_job *live = starter(view, __func__, job);
    return live && bl_engine_try_start(view, live, NULL);
}

void bl_view_start(bl_view *view, const bl_request *job)
{
    bl_live_job *live = starter(view, __func__, job);
    if (live && !bl_engine_try_start(view, live, NULL) && !view->plan->base->out_of_memory)
        bl_engine_blame(view, __func__, job,
                        bl_engine_holder(view, live) ? "was started but a limit holds it"
                                                     : "was started but does not fit");
}

static void preempt(bl_view *view, bl_live_job *job)
{
    if (!bl_engine_interrupt(view, job, BL_PREEMPTED, view->now))
        view->failed = true;
}

void bl_view_preempt(bl_view *view, const bl_request *job)
{
    bl_live_job *live = victim(view, __func__, job);
    if (live)
        preempt(view, live);
}

/* Takes a running job off the plan, or puts it back. */
static void pretend_gone(bl_view *view, bl_live_job *job, bool gone)
{
    view->plan->type->move_end(view->plan, &job->request, &job->slot,
                               gone ? view->now : job->request.start + job->request.planned);
}

static bool is_pretending(const bl_view *view, const bl_live_job *job)
{
    return job->stage == BL_RUNNING && job->slot.end == view->now;
}

static bool fits_now(bl_view *view, const bl_request *job)
{
    return bl_plan_earliest(view->plan, job, view->now) != BL_NEVER;
}

/* Leaves off the plan those of the victims that must go, and returns among how many they are. */
static size_t make_room(bl_view *view, const char *call, const bl_request *job,
                        const bl_request *const *victims, size_t count)
{
    size_t gone = 0;
    bool fits = false;
    for (; gone < count && !fits; gone++) {
        bl_live_job *next = victim(view, call, victims[gone]);
        if (next && is_pretending(view, next))
            bl_engine_blame(view, call, victims[gone], "is listed twice among the victims");
        if (!next || view->failed)
            return 0;
        pretend_gone(view, next, true);
        fits = fits_now(view, job);
    }
    for (size_t i = gone; i-- > 0;) {
        pretend_gone(view, victims[i]->handle, false);
        if (fits && !fits_now(view, job))
            pretend_gone(view, victims[i]->handle, true);
    }
    return fits ? gone : 0;
}

bool bl_view_start_by_preempting(bl_view *view, const bl_request *job,
                                 const bl_request *const *victims, size_t count)
{
    bl_live_job *live = starter(view, __func__, job);
    if (live && count > 0 && !victims)
        bl_engine_blame(view, __func__, job, "has NULL for its list of victims");
    if (!live || !victims || bl_engine_holder(view, live))
        return false;
    size_t gone = make_room(view, __func__, &live->request, victims, count);
    for (size_t i = 0; i < gone && !view->failed; i++)
        if (is_pretending(view, victims[i]->handle))
            preempt(view, victims[i]->handle);
    return gone > 0 && starter(view, __func__, job) && bl_engine_try_start(view, live, NULL);
}

size_t bl_view_narrow_victims(bl_view *view, const bl_request *job, const bl_request **victims,
                              size_t count)
{
    size_t needed = 0;
    for (size_t i = 0, gone = make_room(view, __func__, job, victims, count); i < gone; i++)
        if (is_pretending(view, victims[i]->handle)) {
            pretend_gone(view, victims[i]->handle, false);
            victims[needed++] = victims[i];
        }
    return needed;
}

void bl_view_suspend(bl_view *view, const bl_request *job)
{
    bl_live_job *live = victim(view, __func__, job);
    if (live && !bl_engine_suspend(view, live))
        view->failed = true;
}

bool bl_view_try_resume(bl_view *view, const bl_request *job)
{
    bl_live_job *live =
        subject_of(view, __func__, job, BL_PAUSED, "was resumed but is not suspended");
    const bl_schedule *schedule = &view->schedule;
    if (!live || !schedule->placements)
        return live && bl_engine_try_start(view, live, NULL);
    bl_parcels pinned = bl_schedule_parcels(schedule, schedule->placements[live->request.index]);
    return bl_engine_try_start(view, live, &pinned);
}

void bl_view_wake(bl_view *view, bl_time time)
{
    if (time > view->now && time < view->wake)
        view->wake = time;
}

void bl_view_promise(bl_view *view, const bl_request *job, bl_time time)
{
    const bl_live_job *live = bl_engine_find(view, __func__, job);
    if (!live)
        return;
    const bl_observer *observer = view->setup.observer;
    if (observer && observer->promise)
        observer->promise(observer->context, &live->request, time);
    bl_time *promises = view->schedule.promises;
    if (promises && time < promises[live->request.index])
        promises[live->request.index] = time;
}
