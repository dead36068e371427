/* The part of the view that only built-in policies have. */
#include "sim/engine/state.h"

const bl_machine *bl_view_machine(const bl_view *view)
{
    return view->setup.machine;
}

const bl_queue *bl_view_queue(const bl_view *view, const bl_request *job)
{
    return &view->setup.queues[job->queue];
}

void bl_view_guarantee(bl_view *view, bl_guarantee guarantee)
{
    view->schedule.guarantee = guarantee;
}

const bl_accounts *bl_view_accounts(const bl_view *view)
{
    const bl_accounts *accounts = view->setup.accounts;
    return accounts && accounts->associations.count > 0 ? accounts : NULL;
}

bool bl_view_capacity_changed(const bl_view *view)
{
    return view->capacity_changed;
}

void bl_view_remark_limit(bl_view *view, const bl_request *job, const char *limit)
{
    const bl_observer *observer = view->setup.observer;
    if (observer && observer->limit)
        observer->limit(observer->context, job, limit);
}

/* Takes a running job off the plan, or puts it back. */
static void pretend_gone(bl_view *view, const bl_request *job, bool gone)
{
    view->plan->type->move_end(view->plan, job, &((bl_live_job *)job)->slot,
                               gone ? view->now : job->start + job->planned);
}

static bool fits_now(bl_view *view, const bl_request *job)
{
    return bl_plan_earliest(view->plan, job, view->now) != BL_NEVER;
}

bool bl_view_start_by_preempting(bl_view *view, const bl_request *job, const bl_request **victims,
                                 size_t count)
{
    size_t gone = 0;
    bool fits = false;
    while (gone < count && !fits) {
        pretend_gone(view, victims[gone++], true);
        fits = fits_now(view, job);
    }
    for (size_t i = gone; i-- > 0;) {
        pretend_gone(view, victims[i], false);
        if (fits && !fits_now(view, job))
            pretend_gone(view, victims[i], true);
    }
    for (size_t i = 0; fits && i < gone; i++)
        if (((const bl_live_job *)victims[i])->slot.end == view->now)
            bl_view_preempt(view, victims[i]);
    return fits && bl_view_try_start(view, job);
}
