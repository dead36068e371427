#include "policies/backfill/scored_queue.h"

#include "base/heap.h"

typedef struct scored_queue {
    bl_wait_queue base;
    bl_scorer scorer;
    bl_time max_wait;
    BL_VEC(const bl_request *) jobs; /* in arrival order; NULL where one has left since the sort */
    BL_VEC(double) scores;
    int32_t narrowest; /* may be too low until the next sort */
    bl_heap order;     /* each entry's `tie` is its place in `jobs` */
} scored_queue;

static bool scored_add(bl_wait_queue *queue, const bl_request *job, bl_error *error)
{
    scored_queue *self = (scored_queue *)queue;
    self->narrowest = BL_MIN(self->narrowest, job->shape.cores);
    return bl_vec_push(&self->jobs, job, error);
}

static void scored_remove(bl_wait_queue *queue, const bl_request *job)
{
    scored_queue *self = (scored_queue *)queue;
    size_t at = 0;
    while (self->jobs.items[at] != job)
        at++;
    self->jobs.items[at] = NULL;
}

static int32_t scored_narrowest(const bl_wait_queue *queue)
{
    return ((const scored_queue *)queue)->narrowest;
}

static void close_gaps(scored_queue *self)
{
    size_t kept = 0;
    self->narrowest = INT32_MAX;
    for (size_t i = 0; i < self->jobs.count; i++) {
        const bl_request *job = self->jobs.items[i];
        if (job) {
            self->jobs.items[kept++] = job;
            self->narrowest = BL_MIN(self->narrowest, job->shape.cores);
        }
    }
    self->jobs.count = kept;
}

static bool scored_sort(bl_wait_queue *queue, bl_view *view, bl_error *error)
{
    scored_queue *self = (scored_queue *)queue;
    close_gaps(self);
    size_t count = self->jobs.count;
    if (!bl_vec_reserve(&self->scores, count, error) ||
        !bl_vec_reserve(&self->order, count, error) ||
        !self->scorer.score(self->scorer.context, view, self->jobs.items, count, self->scores.items,
                            error))
        return false;
    bl_time overdue_if_before = bl_view_now(view) - self->max_wait;
    self->order.count = 0;
    for (size_t i = 0; i < count; i++) {
        bool overdue = self->jobs.items[i]->arrival <= overdue_if_before;
        int64_t key = overdue ? INT64_MIN : bl_heap_falling_key(self->scores.items[i]);
        bl_heap_insert(&self->order, (bl_heap_entry){key, i, NULL});
    }
    return true;
}

static const bl_request *scored_head(bl_wait_queue *queue, bl_view *view)
{
    scored_queue *self = (scored_queue *)queue;
    /* No job ends during a pass, so one that is held stays held until the next sort. */
    while (self->order.count > 0 && bl_is_held(view, self->jobs.items[self->order.items[0].tie]))
        bl_heap_pop(&self->order);
    return self->order.count > 0 ? self->jobs.items[self->order.items[0].tie] : NULL;
}

static void scored_remove_head(bl_wait_queue *queue)
{
    scored_queue *self = (scored_queue *)queue;
    self->jobs.items[bl_heap_pop(&self->order).tie] = NULL;
}

static void scored_start_all_that_fit(bl_wait_queue *queue, bl_view *view, bool shortest_first)
{
    scored_queue *self = (scored_queue *)queue;
    bl_room room = bl_plan_room(bl_view_plan(view));
    /* The heap is rebuilt in place from the few jobs that could start. */
    size_t count = self->order.count;
    self->order.count = 0;
    for (size_t i = 0; i < count; i++) {
        bl_heap_entry entry = self->order.items[i];
        const bl_request *job = self->jobs.items[entry.tie];
        if (shortest_first)
            entry.key = job->planned;
        if (bl_room_admits(&room, job))
            bl_heap_insert(&self->order, entry);
    }
    while (self->order.count > 0 && bl_plan_free_cores(bl_view_plan(view)) >= self->narrowest) {
        const bl_request **job = &self->jobs.items[bl_heap_pop(&self->order).tie];
        if (bl_view_try_start(view, *job))
            *job = NULL;
    }
}

static void destroy_scorer(const bl_scorer *scorer)
{
    if (scorer->destroy)
        scorer->destroy(scorer->context);
}

static void scored_destroy(bl_wait_queue *queue)
{
    scored_queue *self = (scored_queue *)queue;
    destroy_scorer(&self->scorer);
    free(self->jobs.items);
    free(self->scores.items);
    free(self->order.items);
    free(self);
}

void *bl_scored_policy_create(const bl_scored_config *config, bl_scorer scorer, bl_error *error)
{
    static const bl_wait_queue_type type = {
        .add = scored_add,
        .remove = scored_remove,
        .narrowest = scored_narrowest,
        .sort = scored_sort,
        .head = scored_head,
        .remove_head = scored_remove_head,
        .start_all_that_fit = scored_start_all_that_fit,
        .destroy = scored_destroy,
    };
    scored_queue *self = bl_alloc(1, sizeof *self, error);
    if (!self) {
        destroy_scorer(&scorer);
        return NULL;
    }
    *self = (scored_queue){
        .base.type = &type, .scorer = scorer, .max_wait = config->max_wait, .narrowest = INT32_MAX};
    return bl_backfill_create(&self->base, (bl_backfill)config->backfill, error);
}
