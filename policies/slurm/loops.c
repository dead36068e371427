#include "policies/slurm/loops.h"

#include "policies/wait_queue.h"

static bl_pass_count *count_of(bl_slurm *self, const bl_pending *pending, bl_slurm_group group)
{
    bl_pass_count *count = &self->counts.items[pending->groups[group]];
    if (count->pass != self->pass)
        *count = (bl_pass_count){.pass = self->pass};
    return count;
}

static bool is_held(bl_slurm *self, bl_view *view, const bl_pending *pending)
{
    return bl_is_held(view, pending->job) ||
           bl_books_holder(self->books, pending->job, &pending->standing, NULL);
}

static bool is_at_cap(int64_t count, int64_t cap)
{
    return cap > 0 && count >= cap;
}

static bool may_reserve(const bl_slurm *self, bl_view *view, const bl_pending *pending)
{
    return bl_view_now(view) - pending->job->arrival >=
               self->config->bf_min_age_reserve * BL_SECOND &&
           pending->standing.priority >= self->config->bf_min_prio_reserve;
}

static bool note_start(bl_slurm *self, bl_pending *pending, bl_error *error)
{
    const bl_request *job = pending->job;
    pending->job = NULL;
    self->main_has_news = self->backfill_has_news = true;
    return bl_books_started(self->books, job, error);
}

static void forget_started(bl_slurm *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->queue.count; i++)
        if (self->queue.items[i].job)
            self->queue.items[kept++] = self->queue.items[i];
    self->queue.count = kept;
}

/* The lowest tier goes first, and within it the job that has least to lose. */
static int likelier_victim_first(const void *left, const void *right)
{
    const bl_request *a = *(const bl_request *const *)left, *b = *(const bl_request *const *)right;
    if (a->priority != b->priority)
        return BL_COMPARE(a->priority, b->priority);
    return a->start != b->start ? BL_COMPARE(b->start, a->start) : BL_COMPARE(b->order, a->order);
}

static bool preempt_for(bl_slurm *self, bl_view *view, const bl_request *job, bool *started,
                        bl_error *error)
{
    self->victims.count = 0;
    for (const bl_request *running = bl_view_running(view); running;
         running = bl_view_next(running))
        if (running->priority < job->priority && running->start < bl_view_now(view) &&
            bl_view_queue(view, running->queue)->preemptible &&
            !bl_vec_push(&self->victims, running, error))
            return false;
    bl_sort(self->victims.items, self->victims.count, sizeof *self->victims.items,
            likelier_victim_first);
    *started = bl_view_start_by_preempting(view, job, self->victims.items, self->victims.count);
    return true;
}

static bool try_in_main_loop(bl_slurm *self, bl_view *view, bl_pending *pending, bl_error *error)
{
    bool started = bl_view_try_start(view, pending->job);
    if (!started && self->config->preempt_type == BL_PREEMPT_PARTITION_PRIO &&
        !preempt_for(self, view, pending->job, &started, error))
        return false;
    if (started)
        return note_start(self, pending, error);
    if (may_reserve(self, view, pending)) {
        count_of(self, pending, BL_OF_PARTITION)->closed = true;
        bl_plan_exclude(bl_view_plan(view), pending->job->queue);
    }
    return true;
}

bool bl_slurm_main_loop(bl_slurm *self, bl_view *view, int64_t depth, bl_error *error)
{
    bool ok = true;
    self->pass++;
    for (size_t i = 0; ok && depth > 0 && i < self->queue.count; i++) {
        bl_pending *pending = &self->queue.items[i];
        bl_pass_count *partition = count_of(self, pending, BL_OF_PARTITION);
        if (is_at_cap(partition->tried++, self->config->partition_job_depth))
            continue;
        depth--;
        if (!partition->closed && !is_held(self, view, pending))
            ok = try_in_main_loop(self, view, pending, error);
    }
    bl_plan_readmit(bl_view_plan(view));
    forget_started(self);
    return ok;
}

static bool choose_candidates(bl_slurm *self, bl_view *view, bl_error *error)
{
    const bl_slurm_config *config = self->config;
    const int64_t caps[BL_SLURM_GROUPS] = {config->bf_max_job_user, config->bf_max_job_part,
                                           config->bf_max_job_assoc, config->bf_max_job_user_part};
    self->candidates.count = 0;
    for (size_t i = 0;
         i < self->queue.count && (int64_t)self->candidates.count < config->bf_max_job_test; i++) {
        bl_pending *pending = &self->queue.items[i];
        bool skipped = is_held(self, view, pending);
        for (bl_slurm_group group = 0; group < BL_SLURM_GROUPS && !skipped; group++)
            skipped = caps[group] > 0 && count_of(self, pending, group)->tried >= caps[group];
        if (skipped)
            continue;
        for (bl_slurm_group group = 0; group < BL_SLURM_GROUPS; group++)
            count_of(self, pending, group)->tried++;
        if (!bl_vec_push(&self->candidates, pending, error))
            return false;
    }
    return bl_vec_reserve(&self->fences, self->candidates.count, error);
}

static void reserve_nodes(bl_slurm *self, bl_view *view, const bl_pending *pending)
{
    const bl_slurm_config *config = self->config;
    bl_pass_count *partition = count_of(self, pending, BL_OF_PARTITION);
    if (!may_reserve(self, view, pending) ||
        is_at_cap(partition->reserved, config->bf_job_part_count_reserve))
        return;
    bl_fence *fence = &self->fences.items[self->fences.count];
    fence->job = pending->job;
    if (bl_plan_fence(bl_view_plan(view), fence->job,
                      bl_view_now(view) + config->bf_window * BL_MINUTE,
                      config->bf_resolution * BL_SECOND, &fence->slot)) {
        bl_view_promise(view, fence->job, fence->slot.start + 1);
        self->fences.count++;
        partition->reserved++;
    }
}

/* Reservations matter only to later jobs that could start now, so the pass can end with the last
 * of those. An observer wants to hear of all reservations, though. */
static size_t worthwhile_end(const bl_slurm *self, bl_view *view, size_t first, size_t end)
{
    bl_time now = bl_view_now(view);
    while (end > first && !bl_view_is_checked(view) &&
           bl_plan_earliest(bl_view_plan(view), self->candidates.items[end - 1]->job, now) != now)
        end--;
    return end;
}

bool bl_slurm_backfill_loop(bl_slurm *self, bl_view *view, bl_error *error)
{
    self->pass++;
    bool ok = choose_candidates(self, view, error);
    int64_t started = 0;
    size_t end = self->candidates.count;
    for (size_t i = 0; ok && !is_at_cap(started, self->config->bf_max_job_start) &&
                       i < (end = worthwhile_end(self, view, i, end));
         i++) {
        bl_pending *pending = self->candidates.items[i];
        if (started > 0 && is_held(self, view, pending))
            continue;
        if (bl_view_try_start(view, pending->job)) {
            started++;
            ok = note_start(self, pending, error);
        } else {
            reserve_nodes(self, view, pending);
        }
    }
    while (self->fences.count > 0) {
        const bl_fence *fence = &self->fences.items[--self->fences.count];
        bl_plan_release(bl_view_plan(view), fence->job, &fence->slot);
    }
    forget_started(self);
    return ok;
}
