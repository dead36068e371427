#include "policies/backfill.h"

#include "sim/base/memory.h"

typedef struct backfiller {
    bl_wait_queue *queue;
    bl_backfill backfill;
} backfiller;

/* Most passes can do nothing, and end here. The checker wants to hear every promise, though. */
static bool worth_looking(const bl_wait_queue *queue, bl_view *view)
{
    return queue->type->narrowest(queue) <= bl_plan_free_cores(bl_view_plan(view)) ||
           bl_view_is_checked(view);
}

bool bl_backfill_pass(bl_wait_queue *queue, bl_backfill backfill, bl_view *view, bl_error *error)
{
    if (!worth_looking(queue, view))
        return true;
    if (queue->type->sort && !queue->type->sort(queue, view, error))
        return false;
    const bl_request *head;
    while ((head = queue->type->head(queue)) && bl_view_try_start(view, head))
        queue->type->remove_head(queue);
    if (!head || backfill == BL_BACKFILL_NONE || !worth_looking(queue, view))
        return true;

    bl_plan *plan = bl_view_plan(view);
    bl_slot shadow;
    bl_plan_reserve(plan, head, BL_NEVER, &shadow);
    bl_view_promise(view, head, shadow.start);
    queue->type->start_all_that_fit(queue, view, backfill == BL_BACKFILL_SHORTEST_FIRST);
    bl_plan_release(plan, head, &shadow);
    return true;
}

void *bl_backfill_create(bl_wait_queue *queue, bl_backfill backfill, bl_error *error)
{
    if (!queue)
        return NULL;
    backfiller *self = bl_duplicate(&(backfiller){queue, backfill}, 1, sizeof *self, error);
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

bool bl_backfill_arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    backfiller *self = state;
    return self->queue->type->add(self->queue, job, error);
}

bool bl_backfill_schedule(void *state, bl_view *view, bl_error *error)
{
    backfiller *self = state;
    return bl_backfill_pass(self->queue, self->backfill, view, error);
}
