#include "policies/slurm/books.h"

#include "policies/slurm/ledger.h"
#include "policies/slurm/limits.h"
#include "policies/slurm/priority.h"

struct bl_books {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    bl_view *view;
    bl_ledger ledger;
};

static const bl_qos NO_QOS = {.preempt_exempt = -1};

bl_books *bl_books_open(const bl_slurm_config *config, const bl_slurm_rules *rules, bl_view *view,
                        bl_error *error)
{
    bl_books *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (bl_books){.config = config, .rules = rules, .view = view};
    bl_slurm_add_limits(config, view);
    if (bl_ledger_init(&self->ledger, config, rules, view, error))
        return self;
    bl_books_close(self);
    return NULL;
}

void bl_books_close(bl_books *self)
{
    if (self)
        bl_ledger_free(&self->ledger);
    free(self);
}

static bool time_matters(const bl_books *self)
{
    return self->config->weight_age > 0 || self->config->weight_fair_share > 0 ||
           self->config->bf_min_age_reserve > 0;
}

bool bl_books_advance(bl_books *self)
{
    bl_time before = self->ledger.updated;
    bl_ledger_advance(&self->ledger, bl_view_now(self->view));
    return self->ledger.updated != before && time_matters(self);
}

bl_time bl_books_next_change(const bl_books *self)
{
    return time_matters(self) ? self->ledger.updated + self->rules->calc_period : BL_NEVER;
}

const bl_qos *bl_books_qos_of(const bl_books *self, const bl_request *job)
{
    (void)self, (void)job;
    return &NO_QOS;
}

const bl_qos *bl_books_qos_of_queue(const bl_books *self, uint32_t queue)
{
    (void)self, (void)queue;
    return &NO_QOS;
}

const char *bl_books_refusal(bl_books *self, const bl_request *job, uint32_t queue)
{
    (void)self, (void)job, (void)queue;
    return NULL;
}

bool bl_books_submitted(bl_books *self, const bl_request *job, bl_error *error)
{
    (void)self, (void)job, (void)error;
    return true;
}

void bl_books_withdrawn(bl_books *self, const bl_request *job)
{
    (void)self, (void)job;
}

void bl_books_prioritise(bl_books *self, const bl_request *job, bl_standing *standing)
{
    double fair_share =
        self->config->weight_fair_share > 0 ? bl_ledger_fair_share(&self->ledger, job) : 0;
    uint32_t priority =
        bl_slurm_priority(self->config, self->rules, standing->fixed_priority,
                          BL_MAX(self->ledger.updated - job->arrival, 0), fair_share);
    standing->priority =
        self->rules->increase_only ? BL_MAX(standing->priority, priority) : priority;
}

bl_standing bl_books_standing(bl_books *self, const bl_request *job, uint32_t queue)
{
    bl_slurm_scale scale = bl_slurm_scale_of(self->config, self->view, queue);
    bl_standing standing = {.queue = queue,
                            .fixed_priority =
                                bl_slurm_fixed_priority(self->config, self->rules, &scale, job)};
    bl_books_prioritise(self, job, &standing);
    return standing;
}

const char *bl_books_holder(bl_books *self, const bl_request *job, const bl_standing *standing,
                            const bl_parcels *grant)
{
    (void)self, (void)job, (void)standing, (void)grant;
    return NULL;
}

bool bl_books_started(bl_books *self, const bl_request *job, bl_error *error)
{
    return bl_ledger_start(&self->ledger, job, error);
}

void bl_books_suspended(bl_books *self, const bl_request *job)
{
    bl_ledger_end(&self->ledger, job, bl_view_now(self->view));
}

bool bl_books_resumed(bl_books *self, const bl_request *job, bl_error *error)
{
    return bl_ledger_start(&self->ledger, job, error);
}

void bl_books_ended(bl_books *self, const bl_request *job, bool was_suspended)
{
    if (!was_suspended)
        bl_ledger_end(&self->ledger, job, bl_view_now(self->view));
}

const bl_request *bl_books_overdrawn(bl_books *self)
{
    (void)self;
    return NULL;
}
