/* Groups the waiting jobs by shape and priority. Within a group only the planned run time decides
 * whether a job fits, so a pass asks each group for its first job that is short enough.
 *
 * Most jobs start as they arrive, so the newest stays out of the groups until another comes. */
#include <string.h>

#include "base/heap.h"
#include "policies/job_index.h"
#include "policies/wait_queue.h"

typedef struct group {
    bl_shape shape;
    int32_t priority;
    bl_job_index jobs;
    bl_time longest;  /* in this pass, no job planned for longer can start */
    size_t candidate; /* the place of the job that it offers next */
} group;

typedef struct indexed_queue {
    bl_wait_queue base;
    bool by_priority;
    BL_VEC(group *) groups; /* the first `used` hold jobs, narrowest first; the rest are spare */
    size_t used;
    group *head;              /* the group that goes first; NULL if not known */
    const bl_request *newest; /* may be NULL */
    bl_heap candidates;       /* each a group, or NULL for the newest job */
} indexed_queue;

static int compare_group(const group *known, const bl_shape *shape, int32_t priority)
{
    if (known->shape.cores != shape->cores)
        return BL_COMPARE(known->shape.cores, shape->cores);
    if (known->priority != priority)
        return BL_COMPARE(known->priority, priority);
    return memcmp(&known->shape, shape, sizeof *shape);
}

/* Where the group is, or would go. */
static size_t locate(const indexed_queue *self, const bl_shape *shape, int32_t priority)
{
    size_t low = 0, high = self->used;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_group(self->groups.items[middle], shape, priority) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool open_group(indexed_queue *self, size_t at, const bl_shape *shape, int32_t priority,
                       bl_error *error)
{
    if (self->used == self->groups.count) {
        group *spare = bl_alloc(1, sizeof *spare, error);
        if (!spare || !bl_vec_reserve(&self->candidates, self->used + 2, error) ||
            !bl_vec_push(&self->groups, spare, error)) {
            free(spare);
            return false;
        }
    }
    group **groups = self->groups.items, *opened = groups[self->used];
    memmove(groups + at + 1, groups + at, (self->used++ - at) * sizeof(group *));
    groups[at] = opened;
    opened->shape = *shape;
    opened->priority = priority;
    return true;
}

static bl_heap_entry rank(group *of, size_t place)
{
    return (bl_heap_entry){-(int64_t)of->priority, of->jobs.places[place].order, of};
}

static bool goes_first(group *a, group *b)
{
    bl_heap_entry first_of_a = rank(a, a->jobs.first), first_of_b = rank(b, b->jobs.first);
    return bl_heap_before(&first_of_a, &first_of_b);
}

static int32_t priority_of(const indexed_queue *self, const bl_request *job)
{
    return self->by_priority ? job->priority : 0;
}

static bl_heap_entry rank_newest(const indexed_queue *self)
{
    return (bl_heap_entry){-(int64_t)priority_of(self, self->newest), self->newest->order, NULL};
}

static bool join_group(indexed_queue *self, const bl_request *job, bl_error *error)
{
    int32_t priority = priority_of(self, job);
    size_t at = locate(self, &job->shape, priority);
    bool exists =
        at < self->used && compare_group(self->groups.items[at], &job->shape, priority) == 0;
    if (!exists && !open_group(self, at, &job->shape, priority, error))
        return false;
    group *joined = self->groups.items[at];
    if (!bl_job_index_add(&joined->jobs, job, error))
        return false;
    if (self->head && goes_first(joined, self->head))
        self->head = joined;
    return true;
}

static bool indexed_add(bl_wait_queue *queue, const bl_request *job, bl_error *error)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (self->newest && !join_group(self, self->newest, error))
        return false;
    self->newest = job;
    return true;
}

static void remove_job(indexed_queue *self, group *from, size_t place)
{
    if (from == self->head && place == from->jobs.first)
        self->head = NULL;
    bl_job_index_remove(&from->jobs, place);
    if (from->jobs.count > 0)
        return;
    group **groups = self->groups.items;
    size_t at = locate(self, &from->shape, from->priority);
    memmove(groups + at, groups + at + 1, (--self->used - at) * sizeof(group *));
    groups[self->used] = from;
}

static int32_t indexed_narrowest(const bl_wait_queue *queue)
{
    const indexed_queue *self = (const indexed_queue *)queue;
    int32_t grouped = self->used > 0 ? self->groups.items[0]->shape.cores : INT32_MAX;
    return self->newest ? BL_MIN(grouped, self->newest->shape.cores) : grouped;
}

static const bl_request *indexed_head(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (self->used == 0)
        return self->newest;
    if (!self->head) {
        self->head = self->groups.items[0];
        for (size_t i = 1; i < self->used; i++)
            if (goes_first(self->groups.items[i], self->head))
                self->head = self->groups.items[i];
    }
    const bl_job_index *jobs = &self->head->jobs;
    bl_heap_entry grouped = rank(self->head, jobs->first),
                  newest = self->newest ? rank_newest(self) : grouped;
    return bl_heap_before(&newest, &grouped) ? self->newest : jobs->places[jobs->first].job;
}

static void indexed_remove_head(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (indexed_head(queue) == self->newest)
        self->newest = NULL;
    else
        remove_job(self, self->head, self->head->jobs.first);
}

static void offer_candidate(indexed_queue *self, group *from, const bl_room *room,
                            bool shortest_first)
{
    from->longest = BL_MIN(from->longest, bl_room_longest(room, from->shape.cores));
    bl_time shortest = bl_job_index_shortest(&from->jobs);
    if (shortest > from->longest)
        return;
    from->candidate = bl_job_index_find(&from->jobs, shortest_first ? shortest : from->longest);
    bl_heap_entry entry = rank(from, from->candidate);
    if (shortest_first)
        entry.key = shortest;
    bl_heap_insert(&self->candidates, entry);
}

static void offer_all(indexed_queue *self, const bl_room *room, bool shortest_first)
{
    for (size_t i = 0; i < self->used && self->groups.items[i]->shape.cores <= room->cores; i++) {
        self->groups.items[i]->longest = BL_NEVER;
        offer_candidate(self, self->groups.items[i], room, shortest_first);
    }
    if (self->newest && bl_room_admits(room, self->newest)) {
        bl_heap_entry entry = rank_newest(self);
        entry.key = shortest_first ? self->newest->planned : entry.key;
        bl_heap_insert(&self->candidates, entry);
    }
}

static void indexed_start_all_that_fit(bl_wait_queue *queue, bl_view *view, bool shortest_first)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_room room = bl_plan_room(bl_view_plan(view));
    offer_all(self, &room, shortest_first);
    while (self->candidates.count > 0) {
        group *from = bl_heap_pop(&self->candidates).item;
        const bl_request *job = from ? from->jobs.places[from->candidate].job : self->newest;
        bool started = bl_room_admits(&room, job) && bl_view_try_start(view, job);
        if (started && from)
            remove_job(self, from, from->candidate);
        else if (started)
            self->newest = NULL;
        else if (from)
            from->longest = job->planned - 1;
        bool has_more = from && from->jobs.count > 0;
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
        .narrowest = indexed_narrowest,
        .head = indexed_head,
        .remove_head = indexed_remove_head,
        .start_all_that_fit = indexed_start_all_that_fit,
        .destroy = indexed_destroy,
    };
    indexed_queue *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base.type = &type;
    self->by_priority = by_priority;
    if (bl_vec_reserve(&self->candidates, 1, error))
        return &self->base;
    free(self);
    return NULL;
}
