#include "policies/cons/batches.h"

#include <string.h>

#include "base/assert.h"
#include "sim/shortcuts.h"

static const bl_slot PARKED = {BL_NEVER, BL_NEVER, 0};

static bool is_held(bl_view *view, const bl_batch *jobs)
{
    return jobs->limit_class && bl_view_holds_class(view, jobs->limit_class);
}

/* Adds a copy of the batch to the list, where it can be changed before it is settled. */
static inline bl_batch *draft(bl_batch_list *list, const bl_batch *model, bl_error *error)
{
    return bl_vec_push(list, *model, error) ? &list->items[list->count - 1] : NULL;
}

/* Notes when the list's last batch starts, and joins it to the one before if they are alike. */
static inline void settle(bl_batches *self, bl_batch_list *list)
{
    const bl_batch *last = &list->items[list->count - 1];
    self->next_start = BL_MIN(self->next_start, last->slot.start);
    self->has_parked |= last->slot.start == BL_NEVER;
    if (list->count == 1 || (!self->on_pool && last->slot.start != BL_NEVER))
        return;
    bl_batch *previous = &list->items[list->count - 2];
    if (previous->slot.start == last->slot.start && bl_batches_are_alike(previous, last) &&
        !previous->block && !last->block) {
        previous->count += last->count;
        list->count--;
    }
}

static inline bool keep(bl_batches *self, bl_batch_list *list, const bl_batch *kept,
                        bl_error *error)
{
    if (!draft(list, kept, error))
        return false;
    settle(self, list);
    return true;
}

static void adopt_rebuilt(bl_batches *self)
{
    bl_batch_list old = self->booked;
    self->booked = self->rebuilt;
    self->rebuilt = old;
    self->rebuilt.count = 0;
}

static bl_batch parked_alone(const bl_request *job)
{
    return (bl_batch){PARKED, NULL, job, 1, job->shape.cores, job->shape.kind, job->limit_class};
}

static bl_batch booked_alone(bl_view *view, const bl_request *job)
{
    bl_batch single = parked_alone(job);
    bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &single.slot);
    bl_view_promise(view, job, single.slot.start);
    return single;
}

bool bl_batches_append(bl_batches *self, const bl_request *job, bool parked, bl_error *error)
{
    bl_batch single = parked ? parked_alone(job) : booked_alone(self->view, job);
    return keep(self, &self->booked, &single, error);
}

static void take_slot_from_block(bl_batch *jobs)
{
    bl_time start = bl_block_first_start(jobs->block);
    jobs->slot = (bl_slot){.start = start, .end = start + jobs->slot.end - jobs->slot.start};
}

/* Takes one of its jobs out of the batch, and releases that one's reservation. */
static inline void take_out(bl_view *view, bl_batch *from, const bl_request *job)
{
    if (from->block) {
        size_t position = 0;
        for (const bl_request *ahead = from->first; ahead != job; ahead = bl_view_next(ahead))
            position++;
        bl_block_release(from->block, position);
        take_slot_from_block(from);
    } else {
        bl_plan_release(bl_view_plan(view), job, &from->slot);
    }
    if (from->first == job)
        from->first = bl_view_next(job);
    from->count--;
}

void bl_batches_cancel(bl_batches *self, const bl_request *job)
{
    BL_ASSERT(self->booked.count > 0);
    bl_batch *own = self->booked.items, *last = own + self->booked.count - 1;
    while (own < last && own[1].first->order <= job->order)
        own++;
    take_out(self->view, own, job);
    if (own->count > 0)
        return;
    for (self->booked.count--; own < last; own++)
        own[0] = own[1];
}

static void park(bl_view *view, bl_batch *jobs)
{
    if (jobs->block)
        bl_block_release_all(jobs->block);
    else
        for (size_t i = 0; i < jobs->count && jobs->slot.start != BL_NEVER; i++)
            bl_plan_release(bl_view_plan(view), jobs->first, &jobs->slot);
    jobs->slot = PARKED;
    jobs->block = NULL;
}

void bl_batches_release_all(bl_batches *self)
{
    for (size_t b = 0; b < self->booked.count; b++)
        park(self->view, &self->booked.items[b]);
    self->booked.count = 0;
    self->next_start = BL_NEVER;
}

/* A parked job that is no longer held gets its place in the order back, so all behind it are parked
 * too, to be booked again after it. Otherwise a wide job would go to the back of the plan each time
 * that a small one of its owner's was backfilled. */
bool bl_batches_apply_limits(bl_batches *self)
{
    bool is_behind_freed = false, has_gained = false;
    for (size_t b = 0; b < self->booked.count; b++) {
        bl_batch *each = &self->booked.items[b];
        if (each->slot.start == BL_NEVER) {
            is_behind_freed = is_behind_freed || !is_held(self->view, each);
        } else if (is_behind_freed || is_held(self->view, each)) {
            park(self->view, each);
            has_gained = true;
        }
    }
    return has_gained;
}

static inline bool improve_batch(bl_batches *self, bl_plan *plan, bl_batch *rest, bl_error *error)
{
    for (;;) {
        bl_batch *moved = draft(&self->rebuilt, rest, error);
        if (!moved)
            return false;
        uint32_t count =
            rest->slot.start == BL_NEVER
                ? rest->count
                : (uint32_t)bl_plan_improve_many(plan, rest->first, &moved->slot, rest->count);
        BL_ASSERT(count > 0 && count <= rest->count);
        moved->count = count;
        settle(self, &self->rebuilt);
        if (count == rest->count)
            return true;
        rest->count -= count;
        rest->first = bl_view_behind(rest->first, count);
    }
}

static bool improve_block(bl_batches *self, bl_plan *plan, bl_batch *jobs, bl_error *error)
{
    if (!bl_should_unfold(self->view, jobs->block)) {
        bl_block_rebook(jobs->block);
        take_slot_from_block(jobs);
        return keep(self, &self->rebuilt, jobs, error);
    }
    bl_block_release_all(jobs->block);
    for (const bl_request *job = jobs->first; jobs->count > 0;
         jobs->count--, job = bl_view_next(job)) {
        bl_batch single = parked_alone(job);
        bl_plan_reserve(plan, job, BL_NEVER, &single.slot);
        if (!keep(self, &self->rebuilt, &single, error))
            return false;
    }
    return true;
}

bool bl_batches_compress(bl_batches *self, bl_error *error)
{
    if (self->on_pool && !bl_fold(&self->folding, self->view, &self->booked, error))
        return false;
    bl_plan *plan = bl_view_plan(self->view);
    for (size_t b = 0; b < self->booked.count; b++) {
        bl_batch *each = &self->booked.items[b];
        if (!(each->block ? improve_block(self, plan, each, error)
                          : improve_batch(self, plan, each, error)))
            return false;
    }
    adopt_rebuilt(self);
    return true;
}

/* For a batch that is due or parked. Those of its jobs that a limit holds stay as they are: if one
 * of these starts caused that, the engine makes another pass, which parks them. */
static bool serve_batch(bl_batches *self, bl_batch rest, bl_error *error)
{
    bl_view *view = self->view;
    bl_time due = rest.slot.start;
    BL_ASSERT(due >= bl_view_now(view));
    while (rest.count > 0 && rest.slot.start == due && !is_held(view, &rest)) {
        const bl_request *job = rest.first;
        take_out(view, &rest, job);
        /* Even a job that is due may not fit: under pairing, it can be less welcome on its node
         * once another job has left. */
        if (bl_view_try_start(view, job))
            continue;
        bl_batch single = booked_alone(view, job);
        if (!keep(self, &self->rebuilt, &single, error))
            return false;
    }
    return rest.count == 0 || keep(self, &self->rebuilt, &rest, error);
}

/* Keeps the batches from `first` on that are for later, and returns the first that is not. */
static const bl_batch *pass_over(bl_batches *self, const bl_batch *first, const bl_batch *end,
                                 bl_error *error)
{
    bl_time now = bl_view_now(self->view), soonest = self->next_start;
    const bl_batch *each = first;
    for (; each < end && each->slot.start > now && each->slot.start != BL_NEVER; each++)
        soonest = BL_MIN(soonest, each->slot.start);
    self->next_start = soonest;
    bl_batch_list *rebuilt = &self->rebuilt;
    size_t count = (size_t)(each - first);
    if (!bl_vec_reserve(rebuilt, rebuilt->count + count + 1, error))
        return NULL;
    memcpy(rebuilt->items + rebuilt->count, first, count * sizeof *first);
    rebuilt->count += count;
    return each;
}

bool bl_batches_sweep(bl_batches *self, bl_error *error)
{
    self->next_start = BL_NEVER;
    self->has_parked = false;
    if (self->booked.count == 0)
        return true;
    const bl_batch *each = self->booked.items, *end = each + self->booked.count;
    while ((each = pass_over(self, each, end, error)) != end) {
        if (!each || !serve_batch(self, *each++, error))
            return false;
    }
    adopt_rebuilt(self);
    return true;
}

void bl_batches_free(bl_batches *self)
{
    free(self->booked.items);
    free(self->rebuilt.items);
    bl_folding_free(&self->folding);
}
