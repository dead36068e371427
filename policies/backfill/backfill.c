#include "policies/backfill/backfill.h"

#include "base/memory.h"
#include "sim/shortcuts.h"

typedef struct backfiller {
    bl_wait_queue *queue;
    bl_backfill backfill;
    bl_shadow shadow;
    /* Whether all that has happened since the last pass is that `newcomer` arrived. It is not in
     * the queue yet, and may be NULL. */
    bool is_settled;
    const bl_request *newcomer;
    bool has_fickle_jobs; /* some job was not monotone, and so may fit although nothing came free */
} backfiller;

/* Most passes can do nothing, and end here. The checker wants to hear every promise, though. */
static bool worth_looking(const bl_wait_queue *queue, bl_view *view)
{
    return queue->type->narrowest(queue) <= bl_plan_free_cores(bl_view_plan(view)) ||
           bl_view_is_checked(view);
}

void bl_shadow_release(bl_shadow *shadow, bl_view *view)
{
    if (shadow->job)
        bl_plan_release(bl_view_plan(view), shadow->job, &shadow->slot);
    shadow->job = NULL;
}

/* Returns the blocked head, or NULL if the queue has run empty. */
static const bl_request *start_heads(bl_wait_queue *queue, bl_shadow *shadow, bl_view *view)
{
    const bl_request *head = queue->type->head(queue, view);
    if (head && head == shadow->job) {
        bl_plan_improve(bl_view_plan(view), head, &shadow->slot);
        shadow->is_stale = false;
        if (shadow->slot.start > bl_view_now(view))
            return head;
    }
    bl_shadow_release(shadow, view);
    for (; head && bl_view_try_start(view, head); head = queue->type->head(queue, view))
        queue->type->remove_head(queue);
    return head;
}

/* Reservations behind the head's last only for the pass, and are made only while they could keep
 * some job from starting. */
static void backfill_deeply(bl_wait_queue *queue, bool shortest_first, size_t depth, bl_view *view)
{
    bl_plan *plan = bl_view_plan(view);
    const bl_request *jobs[BL_DEPTH_MAX], *next;
    bl_slot slots[BL_DEPTH_MAX];
    size_t count = 0;
    queue->type->pass_head(queue);
    while (count + 1 < depth && (bl_view_is_checked(view) || bl_ranked_queue_may_start(queue)) &&
           (next = queue->type->head(queue, view))) {
        if (bl_view_try_start(view, next)) {
            queue->type->remove_head(queue);
            continue;
        }
        jobs[count] = next;
        bl_plan_reserve(plan, next, BL_NEVER, &slots[count++]);
        queue->type->pass_head(queue);
    }
    queue->type->start_all_that_fit(queue, view, shortest_first);
    while (count-- > 0)
        bl_plan_release(plan, jobs[count], &slots[count]);
}

bool bl_backfill_pass(bl_wait_queue *queue, bl_backfill backfill, size_t depth, bl_shadow *shadow,
                      bl_view *view, bl_error *error)
{
    if (shadow->slot.start <= bl_view_now(view) ||
        shadow->disturbances != bl_view_disturbances(view))
        bl_shadow_release(shadow, view);
    shadow->is_stale = true;
    if (!worth_looking(queue, view))
        return true;
    if (queue->type->sort && !queue->type->sort(queue, view, error))
        return false;
    const bl_request *head = start_heads(queue, shadow, view);
    if (!head || backfill == BL_BACKFILL_NONE || !worth_looking(queue, view))
        return true;
    if (!shadow->job) {
        *shadow = (bl_shadow){.job = head, .disturbances = bl_view_disturbances(view)};
        bl_plan_reserve(bl_view_plan(view), head, BL_NEVER, &shadow->slot);
    }
    bl_view_promise(view, head, shadow->slot.start);
    if (depth > 1)
        backfill_deeply(queue, backfill == BL_BACKFILL_SHORTEST_FIRST, depth, view);
    else
        queue->type->start_all_that_fit(queue, view, backfill == BL_BACKFILL_SHORTEST_FIRST);
    return true;
}

void *bl_backfill_create(bl_wait_queue *queue, bl_backfill backfill, bl_error *error)
{
    if (!queue)
        return NULL;
    backfiller *self =
        bl_duplicate(&(backfiller){.queue = queue, .backfill = backfill}, 1, sizeof *self, error);
    if (!self)
        queue->type->destroy(queue);
    return self;
}

void bl_backfill_destroy(void *state)
{
    backfiller *self = state;
    self->queue->type->destroy(self->queue);
    free(self);
}

static bool unsettle(backfiller *self, bl_error *error)
{
    const bl_request *newcomer = self->newcomer;
    self->is_settled = false;
    self->newcomer = NULL;
    return !newcomer || self->queue->type->add(self->queue, newcomer, error);
}

bool bl_backfill_arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    backfiller *self = state;
    self->has_fickle_jobs |= !bl_view_is_monotone(view, job);
    if (!self->is_settled || self->newcomer)
        return unsettle(self, error) && self->queue->type->add(self->queue, job, error);
    self->newcomer = job;
    return true;
}

bool bl_backfill_end(void *state, bl_view *view, const bl_request *job, bool completed,
                     bl_error *error)
{
    (void)view, (void)job, (void)completed;
    return unsettle(state, error);
}

void bl_backfill_withdraw(bl_wait_queue *queue, bl_shadow *shadow, const bl_request *job,
                          bl_view *view)
{
    if (shadow->job == job)
        bl_shadow_release(shadow, view);
    queue->type->remove(queue, job);
}

bool bl_backfill_cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    backfiller *self = state;
    if (!unsettle(self, error))
        return false;
    bl_backfill_withdraw(self->queue, &self->shadow, job, view);
    return true;
}

/* About half of all passes follow a single arrival. Nothing has come free, so no older job can
 * start; if the newcomer goes last and the head has its reservation, only the newcomer need be
 * tried. A start that makes a job held is followed by a second pass, which is a whole one. The
 * checker gets the whole pass, which is how the tests show that the two agree. */
static bool needs_only_newcomer(const backfiller *self, bl_view *view)
{
    const bl_shadow *shadow = &self->shadow;
    if (!self->newcomer || bl_view_capacity_changed(view) || bl_view_is_checked(view))
        return false;
    if (!shadow->job)
        return self->queue->type->narrowest(self->queue) == INT32_MAX;
    return self->queue->is_in_arrival_order && !shadow->is_stale &&
           shadow->slot.start > bl_view_now(view) &&
           shadow->disturbances == bl_view_disturbances(view);
}

bool bl_backfill_schedule(void *state, bl_view *view, bl_error *error)
{
    backfiller *self = state;
    bool is_done = needs_only_newcomer(self, view);
    if (is_done && bl_view_try_start(view, self->newcomer))
        self->newcomer = NULL;
    bool ok = unsettle(self, error) && (is_done || bl_backfill_pass(self->queue, self->backfill, 1,
                                                                    &self->shadow, view, error));
    self->is_settled = !self->queue->type->sort && !self->has_fickle_jobs;
    return ok;
}
