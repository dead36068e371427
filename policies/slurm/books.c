/* The parts are in books/. Jobs get bookings only if fair-share or a quota needs them. */
#include "policies/slurm/books.h"

#include "policies/slurm/books/bookings.h"
#include "policies/slurm/books/fair_share.h"
#include "policies/slurm/books/own_caps.h"
#include "policies/slurm/books/priority.h"

#define FAIR_TREE_BY_DEFAULT_SINCE 1905

struct bl_books {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    bl_view *view;
    const bl_accounts *accounts; /* may be NULL */
    bool weighs_fair_share, has_quotas, time_matters;

    bl_scales scales;
    bl_priorities priorities;
    bl_site_clock clock;
    bl_ledger ledger; /* with fair-share, its first meters are the associations' */
    bl_fair_share tree;
    bool factors_are_stale;

    bl_bindings bindings;
    bl_bookings bookings;
    BL_VEC(uint32_t) clocked; /* the bookings of started jobs whose quotas count time */
    size_t started;           /* jobs that have not ended */
    size_t audited;           /* how many of `clocked` are known not to be overdrawn */
    uint64_t mark;

    /* Of a call that cannot report it; the next that can does. */
    bool failed;
    bl_error failure;
};

static bl_time now_of(const bl_books *self)
{
    return bl_view_now(self->view);
}

static bool recall_history(bl_books *self, bl_error *error)
{
    const bl_accounts *accounts = self->accounts;
    for (size_t i = 0; i < accounts->history.count; i++) {
        const bl_past_use *use = &accounts->history.items[i];
        if (self->weighs_fair_share)
            bl_ledger_recall(&self->ledger, use->association, use->billing, use->start, use->end);
        if (!self->has_quotas)
            continue;
        const bl_earlier_job *job = &accounts->past_jobs.items[i];
        bl_job_class class = {use->association, job->user, job->qos, job->queue};
        bl_holding holding = bl_holding_of_past_job(&self->scales, job);
        bl_bound_job bound = {.rules = bl_bindings_of(&self->bindings, class, error),
                              .holding = &holding};
        if (!bound.rules)
            return false;
        bl_limits_recall(&self->bindings, &bound, use->start, use->end);
    }
    return true;
}

static bool open_ledger(bl_books *self, bl_error *error)
{
    static const bl_accounts none = {0};
    const bl_slurm_config *config = self->config;
    const bl_accounts *accounts = self->accounts ? self->accounts : &none;
    bool enforces =
        config->enforce ? bl_slurm_enforces_limits(config->enforce) : accounts->enforces_quotas;
    bl_time origin = bl_view_origin(self->view), phase = origin;
    if (!bl_site_clock_init(&self->clock, config, accounts, error) ||
        (config->boot_time && !bl_site_clock_parse(&self->clock, config->boot_time, &phase, error)))
        return false;
    self->ledger = bl_ledger_make(self->rules, &self->clock, enforces, origin, phase);
    self->has_quotas = enforces && accounts->quotas.all.count > 0;
    self->weighs_fair_share = accounts->associations.count > 0 && config->weight_fair_share > 0;
    self->time_matters =
        config->weight_age > 0 || self->weighs_fair_share || config->bf_min_age_reserve > 0;
    for (size_t i = 0; self->has_quotas && i < accounts->quotas.all.count; i++)
        self->time_matters |= bl_counts_time(&accounts->quotas.all.items[i]);
    for (size_t i = 0; self->weighs_fair_share && i < accounts->associations.count; i++)
        if (!bl_ledger_add_meter(&self->ledger, true, error))
            return false;
    return !self->weighs_fair_share || bl_fair_share_init(&self->tree, accounts->associations.items,
                                                          accounts->associations.count, error);
}

bl_books *bl_books_open(const bl_slurm_config *config, const bl_slurm_rules *rules, bl_view *view,
                        bl_error *error)
{
    bl_books *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self =
        (bl_books){.config = config,
                   .rules = rules,
                   .view = view,
                   .accounts = bl_view_surroundings(view).accounts,
                   .factors_are_stale = true,
                   .bindings = {.rules = rules, .scales = &self->scales, .ledger = &self->ledger}};
    bl_add_own_caps(config, view);
    if (bl_scales_init(&self->scales, rules, view, error) &&
        bl_priorities_init(&self->priorities, config, rules, &self->scales, error) &&
        open_ledger(self, error) && (!self->accounts || recall_history(self, error)))
        return self;
    bl_books_close(self);
    return NULL;
}

void bl_books_close(bl_books *self)
{
    if (!self)
        return;
    free(self->clocked.items);
    bl_bookings_free(&self->bookings);
    bl_bindings_free(&self->bindings);
    bl_fair_share_free(&self->tree);
    free(self->ledger.meters.items);
    bl_site_clock_free(&self->clock);
    bl_priorities_free(&self->priorities);
    bl_scales_free(&self->scales);
    free(self);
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

static uint32_t position_of_qos(const bl_books *self, const bl_request *job)
{
    const uint32_t *qos_of = self->accounts ? self->accounts->qos_of : NULL;
    return qos_of ? qos_of[job->index] : BL_NO_QOS;
}

const bl_qos *bl_books_qos_of(const bl_books *self, const bl_request *job)
{
    return bl_qos_at(self->accounts, position_of_qos(self, job));
}

const bl_qos *bl_books_qos_of_queue(const bl_books *self, uint32_t queue)
{
    return bl_qos_of_queue(self->accounts, queue);
}

/* NULL if no quota is enforced, and after a failure. */
static const bl_class_rules *rules_of(bl_books *self, const bl_request *job, uint32_t queue)
{
    if (!self->has_quotas || self->failed)
        return NULL;
    bl_job_class class = {self->accounts->association_of[job->index], job->user,
                          position_of_qos(self, job), queue};
    const bl_class_rules *rules = bl_bindings_of(&self->bindings, class, &self->failure);
    self->failed = !rules;
    return rules;
}

static bool is_sound(const bl_books *self, bl_error *error)
{
    if (self->failed)
        *error = self->failure;
    return !self->failed;
}

static const char *name_of(const bl_books *self, const bl_binding *binding)
{
    return binding ? bl_names_text(&self->accounts->quotas.names, binding->quota->name) : NULL;
}

const char *bl_books_refusal(bl_books *self, const bl_request *job, uint32_t queue)
{
    bl_submission submission = bl_view_submission(self->view, job);
    if (bl_books_qos_of(self, job)->needs_reservation && !submission.wishes->reservation)
        return "naming no reservation, in a QOS with RequiresReservation";
    const bl_class_rules *rules = rules_of(self, job, queue);
    if (!rules || rules->bindings.count == 0)
        return NULL;
    bl_holding least =
        bl_holding_of(&self->scales, job, queue, bl_extent_in(&self->scales, job, queue));
    bl_bound_job bound = {rules, &least, bl_view_time_asked(self->view, job)};
    const bl_binding *obstacle = bl_limits_holding_for_ever(&self->bindings, &bound);
    /* Slurm accepted such a job long ago. */
    if (obstacle || submission.is_requeued || job->arrival > job->submit)
        return name_of(self, obstacle);
    return name_of(self, bl_limits_denying(&self->bindings, &bound));
}

/* A waiting job counts as submitted in each partition that it names. */
static void count_waiting(bl_books *self, const bl_booking *booking, int change)
{
    const bl_name *queues = bl_view_submission(self->view, booking->job).wishes->queues;
    bl_limits_count_submitted(&self->bindings, booking->rules, change, ++self->mark);
    for (size_t i = 0; i < BL_QUEUE_CHOICES_MAX && queues[i]; i++) {
        const bl_class_rules *rules = rules_of(self, booking->job, queues[i]);
        if (rules)
            bl_limits_count_submitted(&self->bindings, rules, change, self->mark);
    }
}

static void enter_queue(bl_books *self, bl_booking *booking)
{
    const bl_request *job = booking->job;
    booking->queue = job->queue;
    booking->rules = rules_of(self, job, job->queue);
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

static bool uses_fair_tree(const bl_slurm_rules *rules)
{
    return !rules->classic && !rules->depth_oblivious &&
           (rules->fair_tree || rules->version >= FAIR_TREE_BY_DEFAULT_SINCE);
}

static double fair_share_of(bl_books *self, const bl_request *job)
{
    if (self->factors_are_stale) {
        for (size_t i = 0; i < self->tree.count; i++)
            self->tree.nodes[i].usage = self->ledger.meters.items[i].booked;
        if (!uses_fair_tree(self->rules))
            bl_fair_share_classic(&self->tree, self->config->dampening,
                                  self->rules->depth_oblivious);
        else
            bl_fair_tree_begin(&self->tree);
        self->factors_are_stale = false;
    }
    uint32_t user = self->accounts->association_of[job->index];
    return uses_fair_tree(self->rules) ? bl_fair_tree_factor(&self->tree, user)
                                       : self->tree.nodes[user].factor;
}

void bl_books_prioritise(bl_books *self, const bl_request *job, bl_standing *standing)
{
    if (standing->accrues_since == BL_NEVER)
        standing->accrues_since = bl_booking_of(&self->bookings, job)->accrues_since;
    bl_time age = BL_MAX(self->ledger.updated - standing->accrues_since, 0);
    uint32_t priority = bl_slurm_priority(self->config, self->rules, standing->fixed_priority, age,
                                          self->weighs_fair_share ? fair_share_of(self, job) : 0);
    standing->priority =
        self->rules->increase_only ? BL_MAX(standing->priority, priority) : priority;
}

bl_standing bl_books_standing(bl_books *self, const bl_request *job, uint32_t queue)
{
    const bl_class_rules *rules = rules_of(self, job, queue);
    bl_standing standing = {.queue = queue,
                            .fixed_priority = bl_fixed_priority(&self->priorities, job, queue,
                                                                bl_books_qos_of(self, job)),
                            .is_personal = rules && rules->accrual && self->config->weight_age > 0,
                            .accrues_since = job->arrival};
    if (standing.is_personal)
        standing.accrues_since = bl_booking_of(&self->bookings, job)->accrues_since;
    else if (self->rules->accrues_always && !bl_view_submission(self->view, job).is_requeued)
        standing.accrues_since = job->submit;
    if (rules && rules->may_hold) {
        standing.rules = rules;
        standing.least = bl_extent_in(&self->scales, job, queue);
    }
    bl_standing first = standing;
    if (job->arrival == job->submit)
        first.fixed_priority -= bl_priority_of_unasked_cores(&self->priorities, job, queue);
    self->time_matters |= first.fixed_priority != standing.fixed_priority;
    bl_books_prioritise(self, job, &first);
    first.fixed_priority = standing.fixed_priority;
    return first;
}

static bl_holding holding_of(bl_books *self, const bl_request *job, const bl_standing *standing,
                             const bl_parcels *grant)
{
    const bl_booking *booking = bl_booking_of(&self->bookings, job);
    bl_holding least = booking->queue == standing->queue
                           ? booking->holding
                           : bl_holding_of(&self->scales, job, standing->queue, standing->least);
    return grant && grant->count > 0
               ? bl_holding_given(&self->scales, job, standing->queue, &least, grant)
               : least;
}

typedef const bl_binding *limit_test(const bl_bindings *all, const bl_bound_job *job);

static const char *apply(bl_books *self, limit_test *test, const bl_request *job,
                         const bl_standing *standing, const bl_parcels *grant)
{
    bl_holding holding = holding_of(self, job, standing, grant);
    return name_of(self,
                   test(&self->bindings, &(bl_bound_job){standing->rules, &holding,
                                                         bl_view_time_asked(self->view, job)}));
}

const char *bl_books_holder(bl_books *self, const bl_request *job, const bl_standing *standing,
                            const bl_parcels *grant)
{
    return standing->rules ? apply(self, bl_limits_holding, job, standing, grant) : NULL;
}

/* While other jobs run, a job may yet be given other nodes. */
const char *bl_books_lasting_holder(bl_books *self, const bl_request *job,
                                    const bl_standing *standing, const bl_parcels *grant)
{
    return standing->rules ? apply(self, bl_limits_holding_for_ever, job, standing,
                                   self->started == 0 ? grant : NULL)
                           : NULL;
}

bl_time bl_books_held_until(bl_books *self, const bl_request *job, const bl_standing *standing)
{
    if (!standing->rules)
        return -BL_NEVER;
    bl_holding holding = holding_of(self, job, standing, NULL);
    return bl_limits_held_until(
        &self->bindings,
        &(bl_bound_job){standing->rules, &holding, bl_view_time_asked(self->view, job)});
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
