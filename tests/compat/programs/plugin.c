/* A plug-in as written for ABI 1. It uses every hook, and every function of the view and the plan.
 * It is EASY with some reservations, which once preempts a job to make room for the oldest. */
#include <stdlib.h>

#include <batchlab.h>

enum {
    DEPTH_MAX = 8
};

typedef struct config {
    int64_t depth;
    bl_time patience;
} config;

typedef struct state {
    const config *config;
    int64_t present; /* jobs that have arrived and not ended */
    bool has_preempted;
} state;

static void *create(const void *settings, bl_view *view, bl_error *error)
{
    state *self =
        bl_view_seed(view) == 7 && bl_view_cores(view) == 64 ? calloc(1, sizeof *self) : NULL;
    if (self)
        self->config = settings;
    else
        bl_error_set(error, "expected seed 7 and 64 cores");
    return self;
}

static bool arrive(void *context, bl_view *view, const bl_request *job, bl_error *error)
{
    ((state *)context)->present++;
    bl_time now = bl_view_now(view);
    return (job->size >= sizeof *job && job->arrival == now && job->submit <= now &&
            job->submit >= bl_view_origin(view) && job->start == BL_NEVER &&
            job->planned == job->limit && job->user > 0 && job->account > 0 &&
            bl_view_value(view, job, now + job->limit) >=
                bl_view_value(view, job, now + BL_WEEK)) ||
           bl_fail(error, "request %u is not as ABI 1 describes it", job->index);
}

static bool end(void *context, bl_view *view, const bl_request *job, bool completed,
                bl_error *error)
{
    state *self = context;
    self->present--;
    return (job->start <= bl_view_now(view) && (completed || self->has_preempted)) ||
           bl_fail(error, "request %u ended wrongly", job->index);
}

static int64_t length(const bl_request *job)
{
    int64_t count = 0;
    for (; job; job = bl_view_next(job))
        count++;
    return count;
}

/* A trial reservation, then a real one, must both land where the plan said that the job fits. */
static bool reserve(bl_view *view, const bl_request *job, bl_slot *slot)
{
    bl_plan *plan = bl_view_plan(view);
    bl_time earliest = bl_plan_earliest(plan, job, BL_NEVER);
    bl_slot trial;
    bl_plan_save(plan);
    bl_plan_reserve(plan, job, BL_NEVER, &trial);
    bl_plan_restore(plan);
    bl_plan_reserve(plan, job, BL_NEVER, slot);
    bl_plan_improve(plan, job, slot);
    if (bl_view_is_checked(view) && bl_view_disturbances(view) == 0)
        bl_view_promise(view, job, slot->start + BL_WEEK);
    return trial.start == earliest && slot->start == earliest &&
           slot->end == earliest + job->planned;
}

static void serve_oldest(state *self, bl_view *view)
{
    const bl_request *oldest = bl_view_waiting(view);
    if (!oldest || self->has_preempted)
        return;
    bl_time due = oldest->arrival + self->config->patience;
    if (bl_view_now(view) < due) {
        bl_view_wake(view, due);
        return;
    }
    self->has_preempted = true;
    while (bl_plan_free_cores(bl_view_plan(view)) < oldest->shape.cores)
        bl_view_preempt(view, bl_view_running(view));
    bl_view_start(view, oldest);
}

static bool schedule(void *context, bl_view *view, bl_error *error)
{
    state *self = context;
    bl_plan *plan = bl_view_plan(view);
    const bl_request *blocked[DEPTH_MAX];
    bl_slot slots[DEPTH_MAX];
    int64_t count = 0;
    bool ok = self->present == length(bl_view_waiting(view)) + length(bl_view_running(view));
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_room room = bl_plan_room(plan);
        if (job->planned <= bl_room_longest(&room, job->shape.cores) &&
            bl_view_try_start(view, job))
            continue;
        if (count < self->config->depth) {
            blocked[count] = job;
            ok = reserve(view, job, &slots[count++]) && ok;
        }
    }
    while (count-- > 0)
        bl_plan_release(plan, blocked[count], &slots[count]);
    serve_oldest(self, view);
    return ok || bl_fail(error, "the view or the plan is not as ABI 1 describes it");
}

static bool validate(const void *settings, bl_error *error)
{
    return ((const config *)settings)->patience != BL_NEVER || bl_fail(error, "patience must end");
}

static const bl_param params[] = {
    {BL_PARAM(config, depth, "depth", INTEGER, "1", "blocked jobs that get a reservation"),
     .min = 1, .max = DEPTH_MAX},
    {BL_PARAM(config, patience, "patience", DURATION, "10m", "the wait that leads to preemption")},
    {0},
};

static const bl_policy policy = {
    {"frozen", "A policy written for ABI 1", params, sizeof(config), validate},
    BL_GUARANTEES_NOTHING,
    create,
    free,
    arrive,
    end,
    schedule,
};

BL_PLUGIN(policy);
