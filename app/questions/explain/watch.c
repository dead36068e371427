#include "app/questions/explain/watch.h"

#include <string.h>

void bl_stretch_blame(bl_stretch *stretch, uint32_t job)
{
    for (size_t i = 0; i < stretch->culprit_count; i++)
        if (stretch->culprits[i] == job)
            return;
    if (stretch->culprit_count < BL_CULPRITS_MAX)
        stretch->culprits[stretch->culprit_count++] = job;
}

/* Those in an outage stay apart, as each may yet be put down to the outage. */
static bool can_merge(const bl_stretch *a, const bl_stretch *b)
{
    return a->cause == b->cause && a->lacking == b->lacking && !a->in_outage && !b->in_outage &&
           (!a->limit || !b->limit || strcmp(a->limit, b->limit) == 0);
}

bool bl_stretches_add(bl_stretches *stretches, const bl_stretch *next, bl_error *error)
{
    if (stretches->count > 0 && stretches->items[stretches->count - 1].start == next->start)
        stretches->count--;
    if (stretches->count == 0 || !can_merge(&stretches->items[stretches->count - 1], next))
        return bl_vec_push(stretches, *next, error);
    for (size_t i = 0; i < next->culprit_count; i++)
        bl_stretch_blame(&stretches->items[stretches->count - 1], next->culprits[i]);
    return true;
}

static void hear_promise(void *context, const bl_request *job, bl_time start)
{
    bl_watch *self = context;
    self->promises[job->index] = start;
    self->promised_in[job->index] = self->last_promising_pass = self->passes;
}

/* Such a policy's reservations stay in the plan. Any other makes them afresh each time. */
static bool keeps_reservations(const bl_watch *self)
{
    return self->decider.guarantee == BL_GUARANTEES_ALL;
}

static void blame_reservations(const bl_watch *self, bl_view *view, bl_time end,
                               bl_stretch *stretch)
{
    for (const bl_request *other = bl_view_waiting(view); other; other = bl_view_next(other)) {
        bl_time start = self->promises[other->index];
        bool stands = keeps_reservations(self) ||
                      self->promised_in[other->index] == self->last_promising_pass;
        if (stands && start > 0 && start < end && bl_is_rival(&self->subject, other->index) &&
            !bl_view_holder(view, other))
            bl_stretch_blame(stretch, other->index);
    }
}

static bl_stretch diagnose(const bl_watch *self, bl_view *view, const bl_request *job)
{
    bl_time now = bl_view_now(view), end = now + job->planned;
    bl_plan *plan = bl_view_plan(view);
    bl_obstacle obstacle = bl_view_obstacle(view, job);
    if (obstacle == BL_LIMITED)
        return (bl_stretch){now, BL_CAUSE_LIMIT, .limit = bl_view_any_holder(view, job)};
    if (obstacle >= BL_LACKS)
        return (bl_stretch){now, BL_CAUSE_RESOURCE, obstacle - BL_LACKS,
                            .in_outage = bl_meets_outage(&self->subject, now, now + 1)};
    bl_stretch stretch = {now, .cause = BL_CAUSE_PRIORITY};
    blame_reservations(self, view, end, &stretch);
    if (!(keeps_reservations(self) && stretch.culprit_count > 0) &&
        bl_meets_outage(&self->subject, now, end) && bl_plan_earliest(plan, job, now) == BL_NEVER)
        return (bl_stretch){now, .cause = BL_CAUSE_OUTAGE};
    if (stretch.culprit_count > 0)
        stretch.cause = BL_CAUSE_RESERVATION;
    return stretch;
}

static const bl_request *find_in(const bl_request *list, uint32_t job)
{
    while (list && list->index != job)
        list = bl_view_next(list);
    return list;
}

static void see_pass(void *context, bl_view *view)
{
    bl_watch *self = context;
    uint32_t job = self->subject.job;
    self->passes++;
    self->decider = *bl_view_decider(view);
    /* A preempted job is absent for one pass; after two it has ended. */
    if (self->failed || self->absences > 1 ||
        bl_view_now(view) < self->subject.setup.jobs[job].eligible)
        return;
    const bl_request *waiting = find_in(bl_view_waiting(view), job);
    if (!waiting && !find_in(bl_view_running(view), job) &&
        !find_in(bl_view_suspended(view), job)) {
        self->absences += self->stretches.count > 0;
        return;
    }
    self->absences = 0;
    bl_stretch stretch = waiting ? diagnose(self, view, waiting)
                                 : (bl_stretch){bl_view_now(view), .cause = BL_CAUSE_RUNNING};
    self->failed = !bl_stretches_add(&self->stretches, &stretch, &self->error);
}

bool bl_watch_init(bl_watch *watch, const bl_followed *subject, bl_observer *observer,
                   bl_error *error)
{
    size_t count = subject->setup.job_count;
    *watch = (bl_watch){.subject = *subject,
                        .promises = bl_alloc(count, sizeof *watch->promises, error),
                        .promised_in = bl_alloc(count, sizeof *watch->promised_in, error)};
    *observer = (bl_observer){watch, see_pass, hear_promise};
    return watch->promises && watch->promised_in;
}

void bl_watch_free(bl_watch *watch)
{
    free(watch->stretches.items);
    free(watch->promises);
    free(watch->promised_in);
}
