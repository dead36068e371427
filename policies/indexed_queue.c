/* A queue whose passes visit only the jobs that could start.
 *
 * It groups the waiting jobs by shape, priority and class of limits. Within a group only the
 * planned run time decides whether a job fits, and a limit holds all of them or none. So a pass
 * asks each group for its first job that is short enough, and tries those candidates in queue
 * order. When one fails, every job of its group that is as long or longer would fail too, and is
 * skipped. */
#include <string.h>

#include "base/heap.h"
#include "policies/job_index.h"
#include "policies/wait_queue.h"

typedef struct group_key { /* it has no padding, so it can be compared as bytes */
    bl_shape shape;
    int32_t priority;
    uint32_t limit_class;
} group_key;

typedef struct group {
    group_key key;
    bl_job_index jobs;
    bl_time longest;  /* in this pass, no job planned for longer can start */
    size_t candidate; /* the place of the job that it offers next */
} group;

typedef struct indexed_queue {
    bl_wait_queue base;
    bool has_limits;        /* then which group goes first can change with every start and end */
    BL_VEC(group *) groups; /* the first `used` hold jobs, narrowest first; the rest are spare */
    size_t used;
    group *head; /* the group that goes first; NULL if not known */
    bl_heap candidates;
} indexed_queue;

static group_key key_of(const indexed_queue *self, const bl_request *job)
{
    return (group_key){job->shape, self->base.is_in_arrival_order ? 0 : job->priority,
                       job->limit_class};
}

static int compare_keys(const group_key *a, const group_key *b)
{
    return a->shape.cores != b->shape.cores ? BL_COMPARE(a->shape.cores, b->shape.cores)
                                            : memcmp(a, b, sizeof *a);
}

/* Sets *at to where the group is, or would go, and returns whether it is there. */
static bool locate(const indexed_queue *self, const group_key *key, size_t *at)
{
    size_t low = 0, high = self->used;
    while (low < high) {
        *at = (low + high) / 2;
        int order = compare_keys(&self->groups.items[*at]->key, key);
        if (order == 0)
            return true;
        if (order < 0)
            low = *at + 1;
        else
            high = *at;
    }
    *at = low;
    return false;
}

static bool open_group(indexed_queue *self, size_t at, const group_key *key, bl_error *error)
{
    if (self->used == self->groups.count) {
        group *spare = bl_alloc(1, sizeof *spare, error);
        if (!spare || !bl_vec_reserve(&self->candidates, self->used + 1, error) ||
            !bl_vec_push(&self->groups, spare, error)) {
            free(spare);
            return false;
        }
    }
    group **groups = self->groups.items, *opened = groups[self->used];
    memmove(groups + at + 1, groups + at, (self->used++ - at) * sizeof(group *));
    groups[at] = opened;
    opened->key = *key;
    return true;
}

static bl_heap_entry rank(group *of, size_t place)
{
    return (bl_heap_entry){-(int64_t)of->key.priority, of->jobs.places[place].order, of};
}

static bool goes_first(group *a, group *b)
{
    bl_heap_entry first_of_a = rank(a, a->jobs.first), first_of_b = rank(b, b->jobs.first);
    return bl_heap_before(&first_of_a, &first_of_b);
}

static const bl_request *first_job(const group *of)
{
    return of->jobs.places[of->jobs.first].job;
}

static bool is_held(const group *known, bl_view *view)
{
    return known->key.limit_class && bl_is_held(view, first_job(known));
}

static bool indexed_add(bl_wait_queue *queue, const bl_request *job, bl_error *error)
{
    indexed_queue *self = (indexed_queue *)queue;
    group_key key = key_of(self, job);
    size_t at;
    if (!locate(self, &key, &at) && !open_group(self, at, &key, error))
        return false;
    group *joined = self->groups.items[at];
    if (!bl_job_index_add(&joined->jobs, job, error))
        return false;
    self->has_limits |= job->limit_class != 0;
    if (self->head && goes_first(joined, self->head))
        self->head = joined;
    return true;
}

static void remove_job(indexed_queue *self, group *from, size_t place)
{
    if (from == self->head && place == from->jobs.first)
        self->head = NULL;
    bl_job_index_remove(&from->jobs, place);
    size_t at;
    if (from->jobs.count > 0 || !locate(self, &from->key, &at))
        return;
    group **groups = self->groups.items;
    memmove(groups + at, groups + at + 1, (--self->used - at) * sizeof(group *));
    groups[self->used] = from;
}

static bool indexed_remove(bl_wait_queue *queue, const bl_request *job)
{
    indexed_queue *self = (indexed_queue *)queue;
    group_key key = key_of(self, job);
    size_t at;
    size_t place = locate(self, &key, &at) ? bl_job_index_locate(&self->groups.items[at]->jobs, job)
                                           : SIZE_MAX;
    if (place != SIZE_MAX)
        remove_job(self, self->groups.items[at], place);
    return place != SIZE_MAX;
}

static int32_t indexed_narrowest(const bl_wait_queue *queue)
{
    const indexed_queue *self = (const indexed_queue *)queue;
    return self->used > 0 ? self->groups.items[0]->key.shape.cores : INT32_MAX;
}

static const bl_request *indexed_head(bl_wait_queue *queue, bl_view *view)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (!self->head || self->has_limits) {
        self->head = NULL;
        for (size_t i = 0; i < self->used; i++) {
            group *next = self->groups.items[i];
            if ((!self->head || goes_first(next, self->head)) && !is_held(next, view))
                self->head = next;
        }
    }
    return self->head ? first_job(self->head) : NULL;
}

static void indexed_remove_head(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    remove_job(self, self->head, self->head->jobs.first);
}

static void offer_candidate(indexed_queue *self, group *from, const bl_room *room,
                            bool shortest_first)
{
    from->longest = BL_MIN(from->longest, bl_room_longest(room, from->key.shape.cores));
    bl_time shortest = bl_job_index_shortest(&from->jobs);
    if (shortest > from->longest)
        return;
    from->candidate = bl_job_index_find(&from->jobs, shortest_first ? shortest : from->longest);
    bl_heap_entry entry = rank(from, from->candidate);
    if (shortest_first)
        entry.key = shortest;
    bl_heap_insert(&self->candidates, entry);
}

static void indexed_start_all_that_fit(bl_wait_queue *queue, bl_view *view, bool shortest_first)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_room room = bl_plan_room(bl_view_plan(view));
    for (size_t i = 0; i < self->used && self->groups.items[i]->key.shape.cores <= room.cores;
         i++) {
        self->groups.items[i]->longest = BL_NEVER;
        offer_candidate(self, self->groups.items[i], &room, shortest_first);
    }
    while (self->candidates.count > 0) {
        group *from = bl_heap_pop(&self->candidates).item;
        if (is_held(from, view))
            continue;
        const bl_request *job = from->jobs.places[from->candidate].job;
        bool started = bl_room_admits(&room, job) && bl_view_try_start(view, job);
        if (started)
            remove_job(self, from, from->candidate);
        else
            from->longest = job->planned - 1;
        bool has_more = from->jobs.count > 0;
        if (started && (has_more || self->candidates.count > 0))
            room = bl_plan_room(bl_view_plan(view));
        if (has_more)
            offer_candidate(self, from, &room, shortest_first);
    }
}

static void indexed_destroy(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    for (size_t i = 0; i < self->groups.count; i++) {
        bl_job_index_free(&self->groups.items[i]->jobs);
        free(self->groups.items[i]);
    }
    free(self->groups.items);
    free(self->candidates.items);
    free(self);
}

bl_wait_queue *bl_indexed_queue(bool by_priority, bl_error *error)
{
    static const bl_wait_queue_type type = {
        .add = indexed_add,
        .remove = indexed_remove,
        .narrowest = indexed_narrowest,
        .head = indexed_head,
        .remove_head = indexed_remove_head,
        .start_all_that_fit = indexed_start_all_that_fit,
        .destroy = indexed_destroy,
    };
    indexed_queue start = {.base = {&type, .is_in_arrival_order = !by_priority}};
    return bl_duplicate(&start, 1, sizeof start, error);
}
