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

/* Those in doubt stay apart, as each may yet be put down to an outage or to clearing. */
static bool can_merge(const bl_stretch *a, const bl_stretch *b)
{
    return a->cause == b->cause && a->lacking == b->lacking && !a->in_doubt && !b->in_doubt &&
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

static void hear_arrival(void *context, const bl_request *job)
{
    bl_watch *self = context;
    self->jobs[job->index].request = job;
}

/* NULL unless the job waits, runs or is suspended. */
static const bl_request *request_of(const bl_watch *self, uint32_t job)
{
    const bl_request *request = self->jobs[job].request;
    return request && request->index == job && bl_request_is_live(request) ? request : NULL;
}

/* Such a policy's reservations stay in the plan. Any other makes them afresh each time. */
static bool keeps_reservations(const bl_watch *self)
{
    return self->decider.guarantee == BL_GUARANTEES_ALL;
}

static void hear_promise(void *context, const bl_request *job, bl_time start)
{
    bl_watch *self = context;
    if (!self->has_promised && !keeps_reservations(self))
        while (self->promised.count > 0)
            self->jobs[self->promised.items[--self->promised.count]].is_listed = false;
    self->has_promised = true;
    struct bl_watched *watched = &self->jobs[job->index];
    watched->promise = start;
    if (!watched->is_listed)
        self->promised.items[self->promised.count++] = job->index;
    watched->is_listed = true;
}

/* Names the oldest waiting rivals that are to start before `end`. */
static void blame_reservations(bl_watch *self, bl_view *view, bl_time end, bl_stretch *stretch)
{
    const bl_request *oldest[BL_CULPRITS_MAX + 1] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->promised.count; i++) {
        uint32_t job = self->promised.items[i];
        const bl_request *other = request_of(self, job);
        bool waits = bl_request_is_waiting(other);
        /* A reservation that is kept is made anew if its job should be queued again. */
        self->jobs[job].is_listed = waits || !keeps_reservations(self);
        if (self->jobs[job].is_listed)
            self->promised.items[kept++] = job;
        bl_time start = self->jobs[job].promise;
        if (!waits || start == 0 || start >= end || !bl_is_rival(&self->subject, job) ||
            bl_view_holder(view, other))
            continue;
        size_t rank = BL_CULPRITS_MAX;
        for (; rank > 0 && (!oldest[rank - 1] || other->order < oldest[rank - 1]->order); rank--)
            oldest[rank] = oldest[rank - 1];
        oldest[rank] = other;
    }
    self->promised.count = kept;
    for (size_t rank = 0; rank < BL_CULPRITS_MAX && oldest[rank]; rank++)
        bl_stretch_blame(stretch, oldest[rank]->index);
}

static bl_stretch diagnose(bl_watch *self, bl_view *view, const bl_request *job)
{
    bl_time now = bl_view_now(view), end = now + job->planned;
    bl_plan *plan = bl_view_plan(view);
    bl_obstacle obstacle = bl_view_obstacle(view, job);
    if (obstacle == BL_LIMITED)
        return (bl_stretch){now, BL_CAUSE_LIMIT, .limit = bl_view_any_holder(view, job)};
    if (obstacle == BL_SHIFTED)
        return (bl_stretch){now, .cause = BL_CAUSE_SHIFT};
    if (obstacle == BL_LACKS_POWER)
        return (bl_stretch){now, .cause = BL_CAUSE_POWER};
    if (obstacle >= BL_LACKS) {
        bool in_outage = bl_meets_outage(&self->subject, now, now + 1);
        return (bl_stretch){now, BL_CAUSE_RESOURCE, obstacle - BL_LACKS, .in_outage = in_outage,
                            .in_doubt = in_outage || self->subject.setup.clearing > 0};
    }
    bl_stretch stretch = {now, .cause = BL_CAUSE_PRIORITY};
    blame_reservations(self, view, end, &stretch);
    if (!(keeps_reservations(self) && stretch.culprit_count > 0) &&
        bl_meets_outage(&self->subject, now, end) && bl_plan_earliest(plan, job, now) == BL_NEVER)
        return (bl_stretch){now, .cause = BL_CAUSE_OUTAGE};
    if (stretch.culprit_count > 0)
        stretch.cause = BL_CAUSE_RESERVATION;
    return stretch;
}

static void see_pass(void *context, bl_view *view)
{
    bl_watch *self = context;
    uint32_t job = self->subject.job;
    self->has_promised = false;
    self->decider = *bl_view_decider(view);
    /* A preempted job is absent for one pass; after two it has ended. */
    if (self->failed || self->absences > 1 ||
        bl_view_now(view) < self->subject.setup.jobs[job].eligible)
        return;
    const bl_request *request = request_of(self, job);
    if (!request) {
        self->absences += self->stretches.count > 0;
        return;
    }
    self->absences = 0;
    bl_stretch stretch = bl_request_is_waiting(request)
                             ? diagnose(self, view, request)
                             : (bl_stretch){bl_view_now(view), .cause = BL_CAUSE_RUNNING};
    self->failed = !bl_stretches_add(&self->stretches, &stretch, &self->error);
}

bool bl_watch_init(bl_watch *watch, const bl_followed *subject, bl_observer *observer,
                   bl_error *error)
{
    size_t count = subject->setup.job_count;
    *watch = (bl_watch){.subject = *subject, .jobs = bl_alloc(count, sizeof *watch->jobs, error)};
    *observer = (bl_observer){watch, see_pass, hear_promise, hear_arrival};
    return watch->jobs && bl_vec_reserve(&watch->promised, count, error);
}

void bl_watch_free(bl_watch *watch)
{
    free(watch->stretches.items);
    free(watch->jobs);
    free(watch->promised.items);
}
