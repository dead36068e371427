/* Opens and closes the books. standings.c answers for waiting jobs, and postings.c records what
 * happens. */
#include "policies/slurm/books/own_caps.h"
#include "policies/slurm/books/state.h"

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

const bl_class_rules *bl_books_rules_of(bl_books *self, const bl_request *job, uint32_t queue)
{
    if (!self->has_quotas || self->failed)
        return NULL;
    bl_job_class class = {self->accounts->association_of[job->index], job->user,
                          position_of_qos(self, job), queue};
    const bl_class_rules *rules = bl_bindings_of(&self->bindings, class, &self->failure);
    self->failed = !rules;
    return rules;
}
