/* A model of Slurm's scheduler: its queue, and when each of its loops runs. loops.h has the loops.
 * A loop on a timer is skipped unless it has "news", since a pass over an unchanged queue and
 * machine would start nothing. */
#include <string.h>

#include "policies/slurm/loops.h"

static void destroy(void *state)
{
    bl_slurm *self = state;
    bl_books_close(self->books);
    bl_names_free(&self->group_keys);
    free(self->queue.items);
    free(self->counts.items);
    free(self->candidates.items);
    free(self->fences.items);
    free(self->handovers.items);
    free(self->victims.items);
    free(self);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    bl_slurm *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (bl_slurm){.config = config,
                       .event_pass = BL_NEVER,
                       .last_event_pass = -BL_NEVER,
                       .last_full_pass = -1,
                       .last_backfill = -1};
    self->origin = bl_view_origin(view);
    if (bl_slurm_parse_rules(config, &self->rules, error) &&
        (self->books = bl_books_open(config, &self->rules, view, error)))
        return self;
    destroy(self);
    return NULL;
}

static int scheduling_order(const void *left, const void *right)
{
    const bl_pending *a = left, *b = right;
    if (a->job->priority != b->job->priority)
        return BL_COMPARE(b->job->priority, a->job->priority);
    if (a->standing.priority != b->standing.priority)
        return BL_COMPARE(b->standing.priority, a->standing.priority);
    return a->job->submit != b->job->submit ? BL_COMPARE(a->job->submit, b->job->submit)
                                            : BL_COMPARE(a->job->index, b->job->index);
}

/* Priorities are refreshed once for each PriorityCalcPeriod, not continuously. */
static void catch_up(bl_slurm *self)
{
    if (!bl_books_advance(self->books))
        return;
    for (size_t i = 0; i < self->queue.count; i++)
        bl_books_prioritise(self->books, self->queue.items[i].job, &self->queue.items[i].standing);
    bl_sort(self->queue.items, self->queue.count, sizeof(bl_pending), scheduling_order);
    self->main_has_news = self->backfill_has_news = true;
}

static bool name_groups(bl_slurm *self, bl_pending *pending, bl_error *error)
{
    const bl_request *job = pending->job;
    const uint32_t keys[BL_SLURM_GROUPS][3] = {
        {BL_OF_USER, job->user, 0},
        {BL_OF_PARTITION, job->queue, 0},
        {BL_OF_ASSOCIATION, job->user, job->account},
        {BL_OF_USER_IN_PARTITION, job->user, job->queue},
    };
    for (size_t group = 0; group < BL_SLURM_GROUPS; group++)
        if (!bl_names_intern(&self->group_keys, (const char *)keys[group], sizeof keys[group],
                             &pending->groups[group], error))
            return false;
    while (self->counts.count < bl_names_count(&self->group_keys))
        if (!bl_vec_push(&self->counts, (bl_pass_count){0}, error))
            return false;
    return true;
}

static void expect_event_pass(bl_slurm *self, bl_time time)
{
    self->event_pass = BL_MIN(self->event_pass, time);
    self->main_has_news = self->backfill_has_news = true;
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    bl_slurm *self = state;
    bl_time now = bl_view_now(view),
            gathered_until = self->last_event_pass + self->config->batch_sched_delay * BL_SECOND;
    catch_up(self);
    if (!bl_books_submitted(self->books, job, error))
        return false;
    bl_pending pending = {.job = job, .standing = bl_books_standing(self->books, job, job->queue)};
    if (!name_groups(self, &pending, error) ||
        !bl_vec_reserve(&self->queue, self->queue.count + 1, error))
        return false;
    size_t at = self->queue.count++;
    for (; at > 0 && scheduling_order(&pending, &self->queue.items[at - 1]) < 0; at--)
        self->queue.items[at] = self->queue.items[at - 1];
    self->queue.items[at] = pending;
    expect_event_pass(self, self->config->defer ? BL_NEVER : BL_MAX(now, gathered_until));
    return true;
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    bl_slurm *self = state;
    bl_time now = bl_view_now(view);
    catch_up(self);
    bl_books_ended(self->books, job, false);
    bl_handover handover = {.job = *job};
    handover.job.planned = self->config->lag;
    if (completed && self->config->lag > 0 &&
        bl_plan_reserve(bl_view_plan(view), &handover.job, now, &handover.slot))
        return bl_vec_push(&self->handovers, handover, error);
    expect_event_pass(self, now);
    return true;
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)error;
    bl_slurm *self = state;
    catch_up(self);
    bl_books_withdrawn(self->books, job);
    size_t at = 0;
    while (self->queue.items[at].job != job)
        at++;
    memmove(self->queue.items + at, self->queue.items + at + 1,
            (--self->queue.count - at) * sizeof(bl_pending));
    expect_event_pass(self, bl_view_now(view));
    return true;
}

static bool inherit(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    bl_slurm *self = state;
    catch_up(self);
    return bl_books_submitted(self->books, job, error) && bl_books_started(self->books, job, error);
}

static void complete_handovers(bl_slurm *self, bl_view *view)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->handovers.count; i++) {
        const bl_handover *handover = &self->handovers.items[i];
        if (handover->slot.end > bl_view_now(view)) {
            bl_view_wake(view, handover->slot.end);
            self->handovers.items[kept++] = *handover;
        } else {
            bl_plan_release(bl_view_plan(view), &handover->job, &handover->slot);
            expect_event_pass(self, bl_view_now(view));
        }
    }
    self->handovers.count = kept;
}

/* A timer's first tick that is not before `now` and comes after `last`; BL_NEVER if it is off. */
static bl_time next_tick(int64_t seconds, bl_time phase, bl_time now, bl_time last)
{
    bl_time interval = seconds * BL_SECOND, from = BL_MAX(now, last + 1);
    return interval > 0 ? from + ((phase - from) % interval + interval) % interval : BL_NEVER;
}

static bl_time next_full_pass(const bl_slurm *self, bl_time now)
{
    return self->main_has_news
               ? next_tick(self->config->sched_interval, self->origin, now, self->last_full_pass)
               : BL_NEVER;
}

static bl_time next_backfill(const bl_slurm *self, bl_time now)
{
    const bl_slurm_config *config = self->config;
    bool wanted = self->backfill_has_news && config->scheduler == BL_SCHED_BACKFILL;
    return wanted ? next_tick(config->bf_interval, self->origin + config->bf_offset, now,
                              self->last_backfill)
                  : BL_NEVER;
}

static bool run_due_loops(bl_slurm *self, bl_view *view, bl_error *error)
{
    bl_time now = bl_view_now(view);
    bool is_full = next_full_pass(self, now) == now;
    if (is_full) {
        self->last_full_pass = now;
        self->main_has_news = false;
    }
    if (is_full || self->event_pass <= now) {
        self->last_event_pass = now;
        self->event_pass = BL_NEVER;
        if (!bl_slurm_main_loop(self, view, is_full ? INT64_MAX : self->config->default_queue_depth,
                                error))
            return false;
    }
    if (next_backfill(self, now) != now)
        return true;
    self->last_backfill = now;
    self->backfill_has_news = false;
    return bl_slurm_backfill_loop(self, view, error);
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    bl_slurm *self = state;
    bl_time now = bl_view_now(view);
    catch_up(self);
    complete_handovers(self, view);
    if (bl_view_capacity_changed(view))
        expect_event_pass(self, now);
    if (!run_due_loops(self, view, error))
        return false;
    if (self->queue.count == 0) {
        self->event_pass = BL_NEVER;
        return true;
    }
    bl_view_wake(view, self->event_pass);
    bl_view_wake(view, next_full_pass(self, now));
    bl_view_wake(view, next_backfill(self, now));
    bl_view_wake(view, bl_books_next_change(self->books));
    return true;
}

static bool validate(const void *config, bl_error *error)
{
    return bl_slurm_parse_rules(config, &(bl_slurm_rules){0}, error);
}

const bl_policy bl_policy_slurm = {
    .component =
        {
            .name = "slurm",
            .summary = "Slurm's main and backfill loops with multifactor priority; a slurm.conf "
                       "sets the defaults",
            .params = bl_slurm_params,
            .config_size = sizeof(bl_slurm_config),
            .validate = validate,
        },
    .traits = BL_HEEDS_LIMITS | BL_USES_ACCOUNTS | BL_WORKS_IN_CYCLES,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .inherit = inherit,
    .schedule = schedule,
};
