#include "policies/slurm/ledger.h"

#include <math.h>

enum {
    /* One wrong date can leave a gap of decades, too long to go through period by period. */
    LONG_GAP_PERIODS = 10000
};

/* Slurm's own approximation: one half-life leaves 0.50007. */
static double decay_over(const bl_ledger *self, bl_time time)
{
    double half_life = bl_seconds(self->rules->half_life);
    return half_life > 0 ? pow(1 - 0.693 / BL_MAX(half_life, 1), bl_seconds(time)) : 1;
}

static double usage_of(const bl_ledger *self, double billing, bl_time time)
{
    return billing * bl_seconds(time) * decay_over(self, time);
}

static void recall_history(bl_ledger *self)
{
    double rate = -log(decay_over(self, BL_SECOND));
    const bl_past_use *use;
    for (size_t i = 0; (use = bl_view_past_use(self->view, i)); i++) {
        bl_time length = use->end - use->start;
        double seconds = rate > 0 ? (1 - decay_over(self, length)) / rate : bl_seconds(length);
        self->tree.nodes[use->association].usage +=
            use->billing * seconds * decay_over(self, BL_MAX(self->origin - use->end, 0));
    }
}

bool bl_ledger_init(bl_ledger *self, const bl_slurm_config *config, const bl_slurm_rules *rules,
                    bl_view *view, bl_error *error)
{
    *self = (bl_ledger){.config = config,
                        .rules = rules,
                        .view = view,
                        .origin = bl_view_origin(view),
                        .factors_are_stale = true};
    self->updated = self->origin;
    const bl_association *next;
    while ((next = bl_view_association(view, (uint32_t)self->associations.count)))
        if (!bl_vec_push(&self->associations, *next, error))
            return false;
    size_t count = self->associations.count;
    if (count == 0)
        return true;
    self->accounts = bl_alloc(count, sizeof *self->accounts, error);
    if (!self->accounts || !bl_fair_share_init(&self->tree, self->associations.items, count, error))
        return false;
    recall_history(self);
    return true;
}

void bl_ledger_free(bl_ledger *self)
{
    bl_fair_share_free(&self->tree);
    free(self->associations.items);
    free(self->accounts);
    free(self->recent.items);
}

static void close_period(bl_ledger *self)
{
    bl_time period = self->rules->calc_period, reset = self->rules->reset_period;
    bool resets = reset > 0 && (self->updated - self->origin) % reset + period >= reset;
    double kept = decay_over(self, period), per_billing = bl_seconds(period) * kept;
    self->updated += period;
    for (size_t i = 0; i < self->tree.count; i++) {
        double usage = self->tree.nodes[i].usage * kept + self->accounts[i].steady * per_billing;
        /* Amounts too small to matter would become denormal, and slow. */
        self->tree.nodes[i].usage = resets || usage < 1e-100 ? 0 : usage;
    }
    for (; self->recent.count > 0; self->recent.count--) {
        const bl_ledger_entry *job = &self->recent.items[self->recent.count - 1];
        self->tree.nodes[job->association].usage +=
            resets ? 0 : usage_of(self, job->billing, self->updated - job->start);
        self->accounts[job->association].steady += job->billing;
    }
    self->factors_are_stale = true;
}

/* Closes at once the periods up to `end`, in which no job starts or ends. */
static void close_quiet_periods(bl_ledger *self, bl_time end)
{
    bl_time period = self->rules->calc_period, reset = self->rules->reset_period;
    bl_time last_reset = reset > 0 ? end - (end - self->origin) % reset : self->origin;
    bool resets = last_reset > self->updated;
    bl_time periods = (end - (resets ? last_reset : self->updated)) / period;
    double kept = decay_over(self, period), all_kept = pow(kept, (double)periods);
    double per_billing =
        bl_seconds(period) * (kept < 1 ? kept * (1 - all_kept) / (1 - kept) : (double)periods);
    for (size_t i = 0; i < self->tree.count; i++)
        self->tree.nodes[i].usage = (resets ? 0 : self->tree.nodes[i].usage * all_kept) +
                                    self->accounts[i].steady * per_billing;
    self->updated = end;
}

void bl_ledger_advance(bl_ledger *self, bl_time now)
{
    bl_time period = self->rules->calc_period;
    if (now - self->updated > LONG_GAP_PERIODS * period) {
        close_period(self);
        close_quiet_periods(self, now - (now - self->updated) % period - period);
    }
    while (self->updated + period <= now)
        close_period(self);
}

static bl_ledger_entry entry_of(const bl_ledger *self, const bl_request *job)
{
    return (bl_ledger_entry){job->order, job->start, bl_view_association_of(self->view, job),
                             bl_view_billing(self->view, job)};
}

bool bl_ledger_start(bl_ledger *self, const bl_request *job, bl_error *error)
{
    if (!self->accounts)
        return true;
    bl_ledger_entry entry = entry_of(self, job);
    self->accounts[entry.association].running++;
    return bl_vec_push(&self->recent, entry, error);
}

void bl_ledger_end(bl_ledger *self, const bl_request *job, bl_time now)
{
    if (!self->accounts)
        return;
    bl_ledger_entry entry = entry_of(self, job);
    bl_ledger_account *account = &self->accounts[entry.association];
    account->running--;
    self->tree.nodes[entry.association].usage +=
        usage_of(self, entry.billing, now - BL_MAX(job->start, self->updated));
    for (size_t i = 0; job->start >= self->updated && i < self->recent.count; i++)
        if (self->recent.items[i].order == job->order) {
            self->recent.items[i] = self->recent.items[--self->recent.count];
            return;
        }
    /* Starting from an exact 0 keeps rounding errors from adding up. */
    account->steady = account->running > 0 ? account->steady - entry.billing : 0;
}

double bl_ledger_fair_share(bl_ledger *self, const bl_request *job)
{
    if (!self->accounts)
        return 0;
    if (self->factors_are_stale && self->rules->classic)
        bl_fair_share_classic(&self->tree, self->config->dampening);
    else if (self->factors_are_stale)
        bl_fair_share_fair_tree(&self->tree);
    self->factors_are_stale = false;
    return self->tree.nodes[bl_view_association_of(self->view, job)].factor;
}
