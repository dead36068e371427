/* Enters in the books what happens to jobs, and the passing of time. Jobs get bookings only if
 * fair-share or a quota needs them. */
#include "policies/slurm/books/state.h"

static bl_time now_of(const bl_books *self)
{
    return bl_view_now(self->view);
}

static bool keeps_bookings(const bl_books *self)
{
    return self->weighs_fair_share || self->has_quotas;
}

/* It lasts until bookings move. */
static bl_bound_job bound_job_of(const bl_books *self, bl_booking *booking)
{
    booking->holding.parcels = booking->parcels.count > 0 ? &booking->parcels : NULL;
    return (bl_bound_job){booking->rules, &booking->holding,
                          bl_view_time_asked(self->view, booking->job)};
}

/* Takes the time that a job has run, up to `until`, from what lies ahead of it. */
static void run_down(bl_books *self, bl_booking *booking, bl_time until)
{
    if (booking->running_since == BL_NEVER || until <= booking->ahead_at)
        return;
    bl_time passed = BL_MIN(until - booking->ahead_at, booking->ahead);
    bl_bound_job bound = bound_job_of(self, booking);
    bl_limits_commit(&self->bindings, &bound, -passed);
    booking->ahead -= passed;
    booking->ahead_at = until;
}

bool bl_books_advance(bl_books *self)
{
    if (now_of(self) < self->ledger.updated + self->rules->calc_period)
        return false;
    bl_ledger_advance(&self->ledger, now_of(self));
    for (size_t i = 0; i < self->clocked.count; i++)
        run_down(self, bl_booking_at(&self->bookings, self->clocked.items[i]),
                 self->ledger.updated);
    self->factors_are_stale = true;
    self->audited = 0;
    return self->time_matters;
}

bl_time bl_books_next_change(const bl_books *self)
{
    return self->time_matters ? self->ledger.updated + self->rules->calc_period : BL_NEVER;
}

bool bl_books_watch_running_jobs(const bl_books *self)
{
    return !self->rules->is_safe && self->clocked.count > 0;
}

static bool is_sound(const bl_books *self, bl_error *error)
{
    if (self->failed)
        *error = self->failure;
    return !self->failed;
}

/* A waiting job counts as submitted in each partition that it names. */
static void count_waiting(bl_books *self, const bl_booking *booking, int change)
{
    const bl_name *queues = bl_view_submission(self->view, booking->job).wishes->queues;
    bl_limits_count_submitted(&self->bindings, booking->rules, change, ++self->mark);
    for (size_t i = 0; i < BL_QUEUE_CHOICES_MAX && queues[i]; i++) {
        const bl_class_rules *rules = bl_books_rules_of(self, booking->job, queues[i]);
        if (rules)
            bl_limits_count_submitted(&self->bindings, rules, change, self->mark);
    }
}

static void enter_queue(bl_books *self, bl_booking *booking)
{
    const bl_request *job = booking->job;
    booking->queue = job->queue;
    booking->rules = bl_books_rules_of(self, job, job->queue);
    booking->holding =
        bl_holding_of(&self->scales, job, job->queue, bl_extent_in(&self->scales, job, job->queue));
}

bool bl_books_submitted(bl_books *self, const bl_request *job, bl_error *error)
{
    if (!keeps_bookings(self))
        return true;
    bl_booking *booking = bl_bookings_add(&self->bookings, job, error);
    if (!booking)
        return false;
    enter_queue(self, booking);
    if (booking->rules) {
        count_waiting(self, booking, 1);
        bl_accrual_join(&self->bookings, &self->bindings, booking);
    }
    return is_sound(self, error);
}

static void stop_waiting(bl_books *self, bl_booking *booking)
{
    if (!booking->rules)
        return;
    count_waiting(self, booking, -1);
    bl_accrual_leave(&self->bookings, &self->bindings, booking, now_of(self));
}

void bl_books_withdrawn(bl_books *self, const bl_request *job)
{
    if (!keeps_bookings(self))
        return;
    stop_waiting(self, bl_booking_of(&self->bookings, job));
    bl_bookings_remove(&self->bookings, bl_booking_of(&self->bookings, job));
}

static double usage_rate(const bl_books *self, const bl_booking *booking)
{
    return booking->holding.of[BL_TRES_BILLING] * bl_books_qos_of(self, booking->job)->usage_factor;
}

static void start_using(bl_books *self, bl_booking *booking)
{
    bl_bound_job bound = bound_job_of(self, booking);
    booking->running_since = booking->ahead_at = now_of(self);
    if (self->weighs_fair_share)
        bl_ledger_start(&self->ledger, self->accounts->association_of[booking->job->index],
                        usage_rate(self, booking), booking->running_since);
    if (booking->rules && booking->rules->has_clock)
        bl_limits_start_using(&self->bindings, &bound, booking->running_since);
}

/* The lag after a job's end is no part of its use. */
static void stop_using(bl_books *self, bl_booking *booking)
{
    bl_bound_job bound = bound_job_of(self, booking);
    bl_time end = BL_MAX(bl_view_stopped_at(self->view, booking->job), booking->running_since);
    if (self->weighs_fair_share)
        bl_ledger_stop(&self->ledger, self->accounts->association_of[booking->job->index],
                       usage_rate(self, booking), booking->running_since, end);
    if (booking->rules && booking->rules->has_clock) {
        bl_limits_stop_using(&self->bindings, &bound, booking->running_since, end);
        run_down(self, booking, end);
    }
    booking->running_since = BL_NEVER;
}

static bool take_under_limits(bl_books *self, bl_booking *booking, bl_error *error)
{
    bl_bound_job bound = bound_job_of(self, booking);
    bl_limits_count_submitted(&self->bindings, booking->rules, 1, ++self->mark);
    if (!bl_limits_take(&self->bindings, &bound, error))
        return false;
    booking->ahead = bound.limit;
    bl_limits_commit(&self->bindings, &bound, booking->ahead);
    booking->place = (uint32_t)self->clocked.count;
    return !booking->rules->has_clock ||
           bl_vec_push(&self->clocked, bl_booking_number(&self->bookings, booking->job), error);
}

bool bl_books_started(bl_books *self, const bl_request *job, bl_error *error)
{
    if (!keeps_bookings(self))
        return true;
    bl_booking *booking = bl_booking_of(&self->bookings, job);
    stop_waiting(self, booking);
    if (booking->queue != job->queue)
        enter_queue(self, booking);
    const bl_parcels *parcels = bl_view_parcels(self->view, job);
    if (parcels) {
        booking->parcels.count = 0;
        if (!bl_parcels_append(&booking->parcels, parcels, error))
            return false;
        booking->holding =
            bl_holding_given(&self->scales, job, job->queue, &booking->holding, &booking->parcels);
    }
    if (booking->rules && !take_under_limits(self, booking, error))
        return false;
    self->started++;
    start_using(self, booking);
    return is_sound(self, error);
}

void bl_books_suspended(bl_books *self, const bl_request *job)
{
    if (keeps_bookings(self))
        stop_using(self, bl_booking_of(&self->bookings, job));
}

bool bl_books_resumed(bl_books *self, const bl_request *job, bl_error *error)
{
    if (keeps_bookings(self))
        start_using(self, bl_booking_of(&self->bookings, job));
    return is_sound(self, error);
}

static void give_up_under_limits(bl_books *self, bl_booking *booking)
{
    bl_bound_job bound = bound_job_of(self, booking);
    bl_limits_count_submitted(&self->bindings, booking->rules, -1, ++self->mark);
    bl_limits_commit(&self->bindings, &bound, -booking->ahead);
    bl_limits_give_up(&self->bindings, &bound);
    if (!booking->rules->has_clock)
        return;
    uint32_t last = self->clocked.items[--self->clocked.count];
    self->clocked.items[booking->place] = last;
    bl_booking_at(&self->bookings, last)->place = booking->place;
    self->audited = BL_MIN(self->audited, booking->place);
}

void bl_books_ended(bl_books *self, const bl_request *job, bool was_suspended)
{
    if (!keeps_bookings(self))
        return;
    bl_booking *booking = bl_booking_of(&self->bookings, job);
    if (!was_suspended)
        stop_using(self, booking);
    if (booking->rules)
        give_up_under_limits(self, booking);
    self->started--;
    bl_bookings_remove(&self->bookings, booking);
}

const bl_request *bl_books_overdrawn(bl_books *self)
{
    for (; !self->rules->is_safe && self->audited < self->clocked.count; self->audited++) {
        bl_booking *booking = bl_booking_at(&self->bookings, self->clocked.items[self->audited]);
        bl_bound_job bound = bound_job_of(self, booking);
        if (booking->running_since < now_of(self) && bl_limits_overdrawn(&self->bindings, &bound))
            return booking->job;
    }
    return NULL;
}
