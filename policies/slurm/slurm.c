/* A model of Slurm's scheduler. This file hears of jobs and says when each loop runs.
 *
 *     queue.h        the waiting jobs, in order      loops.h        the main and backfill loops
 *     residents.h    the jobs on the machine         planner.h      where and when one job fits
 *     books.h        priorities and limits           preemption.h   making room */
#include "base/divide.h"
#include "policies/slurm/admission.h"
#include "policies/slurm/loops.h"
#include "policies/slurm/nodes/node_planner.h"
#include "policies/slurm/pool_planner.h"
#include "policies/slurm/preemption.h"

static void destroy(void *state)
{
    bl_slurm *self = state;
    if (self->planner)
        self->planner->type->destroy(self->planner);
    bl_books_close(self->books);
    bl_slurm_queue_free(&self->queue);
    bl_residents_free(&self->residents);
    bl_names_free(&self->group_keys);
    free(self->newcomers.items);
    free(self->magnets.items);
    free(self->new_entries.items);
    free(self->in_use);
    free(self->counts.items);
    free(self->reordered.items);
    free(self->victims.items);
    free(self);
}

/* A job is held if it is so in all its partitions. */
static const char *holder(void *state, const bl_request *job)
{
    bl_slurm *self = state;
    const bl_slurm_batch *batch = job->start == BL_NEVER ? *bl_view_note(job) : NULL;
    const char *name = NULL;
    for (size_t i = 0; batch && i < batch->entry_count && (name || i == 0); i++) {
        name = bl_books_holder(self->books, job, &batch->entries[i].standing, NULL);
        name = name ? name : batch->entries[i].late_holder;
    }
    return name;
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    bl_slurm *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (bl_slurm){.config = config,
                       .view = view,
                       .site = bl_view_surroundings(view),
                       .main_due = BL_NEVER,
                       .backfill_due = BL_NEVER,
                       .event_pass = BL_NEVER,
                       .last_event_pass = -BL_NEVER,
                       .last_full_pass = -1,
                       .last_backfill = -1};
    const bl_machine *machine = self->site.machine;
    bool chooses_nodes = !bl_machine_is_pool(machine) && machine->sharing != BL_PAIRED;
    bl_view_set_end_lag(view, self->config->lag);
    bl_view_set_holder(view, holder);
    if (bl_slurm_parse_rules(config, &self->rules, error) &&
        (self->in_use = bl_alloc(machine->extras.count, sizeof *self->in_use, error)) &&
        (self->planner = (chooses_nodes ? bl_node_planner : bl_pool_planner)(self, error)) &&
        (!chooses_nodes || bl_slurm_find_magnets(self, error)) &&
        (self->books = bl_books_open(config, &self->rules, view, error)))
        return self;
    destroy(self);
    return NULL;
}

/* Priorities are refreshed once for each PriorityCalcPeriod, not continuously. */
static void begin_hook(bl_slurm *self)
{
    self->now = bl_view_now(self->view);
    if (!bl_books_advance(self->books))
        return;
    bl_slurm_queue_tidy(&self->queue);
    for (size_t i = 0; i < self->queue.entries.count; i++) {
        bl_entry *entry = self->queue.entries.items[i];
        bl_books_prioritise(self->books, bl_entry_job(entry), &entry->standing);
    }
    bl_slurm_queue_sort(&self->queue);
    bl_slurm_expect_change(self, self->now);
    self->period_has_ended = true;
}

static bool end_hook(const bl_slurm *self, bl_error *error)
{
    if (self->failed)
        *error = self->error;
    return !self->failed;
}

static void expect_event_pass(bl_slurm *self, bl_time time, bool is_gathered)
{
    bl_time gathered_until = self->last_event_pass + self->config->batch_sched_delay * BL_SECOND;
    if (self->config->sched_interval >= 0)
        self->event_pass =
            BL_MIN(self->event_pass, is_gathered ? BL_MAX(time, gathered_until) : time);
    bl_slurm_expect_change(self, time);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    bl_slurm *self = state;
    self->last_submission = BL_MAX(self->last_submission, job->submit);
    return bl_vec_push(&self->newcomers, job, error);
}

/* The engine has held back a job that ended by itself for the lag. One that is killed has none. */
static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)view;
    (void)completed;
    bl_slurm *self = state;
    begin_hook(self);
    bl_slurm_unsettle(self, job);
    expect_event_pass(self, self->now, self->config->defer);
    return end_hook(self, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    bl_slurm *self = state;
    begin_hook(self);
    bl_slurm_batch *batch = *bl_view_note(job);
    if (batch) {
        bl_books_withdrawn(self->books, job);
        bl_slurm_queue_remove(&self->queue, batch, job);
        bl_slurm_expect_change(self, self->now);
        expect_event_pass(self, self->now + self->config->lag, self->config->defer);
    }
    for (size_t i = 0; !batch && i < self->newcomers.count; i++)
        self->newcomers.items[i] =
            self->newcomers.items[i] == job ? NULL : self->newcomers.items[i];
    return end_hook(self, error);
}

static bool inherit(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    bl_slurm *self = state;
    begin_hook(self);
    if (!bl_books_submitted(self->books, job, error))
        return false;
    bl_slurm_settle(self, job, bl_books_standing(self->books, job, job->queue).priority,
                    self->planner->type->count ? bl_view_parcels(view, job) : NULL);
    return end_hook(self, error);
}

/* Returns when the next newcomer is to be noticed. */
static bl_time notice_newcomers(bl_slurm *self)
{
    const bl_request **jobs = self->newcomers.items;
    bl_time next = BL_NEVER;
    size_t kept = 0;
    for (size_t i = 0; i < self->newcomers.count && !self->failed; i++) {
        bl_time noticed = jobs[i] ? bl_slurm_noticed_at(self, jobs[i]) : 0;
        if (noticed > self->now) {
            next = BL_MIN(next, noticed);
            jobs[kept++] = jobs[i];
        } else if (jobs[i]) {
            bl_slurm_admit(self, jobs[i]);
        }
    }
    if (kept < self->newcomers.count)
        expect_event_pass(self, self->now, true);
    self->newcomers.count = kept;
    return next;
}

static void kill_overdrawn(bl_slurm *self)
{
    const bl_request *job;
    while (self->period_has_ended && (job = bl_books_overdrawn(self->books)))
        bl_view_stop(self->view, job, BL_TIMED_OUT, BL_NEVER);
}

/* A timer's first tick that is not before `due` or now, and comes after `last`. */
static bl_time next_tick(const bl_slurm *self, int64_t seconds, bl_time offset, bl_time due,
                         bl_time last)
{
    if (seconds < 0 || due == BL_NEVER)
        return BL_NEVER;
    bl_time interval = BL_MAX(seconds, 1) * BL_SECOND, phase = bl_view_origin(self->view) + offset;
    bl_time from = BL_MAX(BL_MAX(due, self->now), last + 1);
    return from + bl_modulo(phase - from, interval);
}

static bl_time next_full_pass(const bl_slurm *self)
{
    return next_tick(self, self->config->sched_interval, 0, self->main_due, self->last_full_pass);
}

static bl_time next_backfill(const bl_slurm *self)
{
    const bl_slurm_config *config = self->config;
    return config->scheduler == BL_SCHED_BACKFILL && config->bf_interval != 0
               ? next_tick(self, config->bf_interval, config->bf_offset, self->backfill_due,
                           self->last_backfill)
               : BL_NEVER;
}

/* A pass that preempts a job is followed by another for that job's end. */
static void run_due_loops(bl_slurm *self)
{
    while (!self->failed) {
        bool is_full = next_full_pass(self) == self->now;
        if (is_full) {
            self->last_full_pass = self->now;
            self->main_due = BL_NEVER;
        }
        if (is_full || self->event_pass <= self->now) {
            self->last_event_pass =
                self->event_pass <= self->now ? self->now : self->last_event_pass;
            self->event_pass = BL_NEVER;
            bl_slurm_main_loop(self, is_full ? INT64_MAX : self->config->default_queue_depth);
        } else if (next_backfill(self) == self->now) {
            self->last_backfill = self->now;
            self->backfill_due = BL_NEVER;
            bl_slurm_backfill_loop(self);
        } else {
            return;
        }
    }
}

static bool is_idle(const bl_slurm *self)
{
    return self->residents.all.count == self->residents.gone;
}

/* An idle machine sleeps through the periods in which spent allowances hold all its jobs. */
static bl_time next_period(bl_slurm *self)
{
    bl_time next = bl_books_next_change(self->books), held = is_idle(self) ? BL_NEVER : next;
    for (size_t i = 0; held > next && i < self->queue.entries.count; i++) {
        const bl_entry *entry = self->queue.entries.items[i];
        bl_time until = bl_books_held_until(self->books, bl_entry_job(entry), &entry->standing);
        held = BL_MIN(held, until);
    }
    return BL_MAX(next, held);
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    bl_slurm *self = state;
    begin_hook(self);
    kill_overdrawn(self);
    bl_view_wake(view, bl_slurm_end_graces(self));
    if (self->planner->type->advance)
        self->planner->type->advance(self->planner);
    bl_slurm_queue_tidy(&self->queue);
    bl_view_wake(view, notice_newcomers(self));
    if (bl_view_capacity_changed(view))
        expect_event_pass(self, self->now, false);
    run_due_loops(self);
    /* A failure may leave the queue and the books at odds, so nothing reads them after one. */
    if (!self->failed && (self->period_has_ended || is_idle(self)))
        bl_slurm_refuse_the_hopeless(self);
    self->period_has_ended = false;
    if (!self->failed && self->residents.suspended > 0)
        bl_slurm_resume(self);
    if (!self->failed &&
        (self->queue.entries.count > 0 || bl_books_watch_running_jobs(self->books)))
        bl_view_wake(view, next_period(self));
    if (self->failed || self->queue.entries.count == 0) {
        self->event_pass = BL_NEVER;
        return end_hook(self, error);
    }
    bl_view_wake(view, self->event_pass);
    bl_view_wake(view, next_full_pass(self));
    bl_view_wake(view, next_backfill(self));
    return end_hook(self, error);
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
