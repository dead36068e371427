#include "policies/slurm/ledger.h"

#include <math.h>

enum {
    /* One wrong date can leave a gap of decades, too long to go through period by period. */
    LONG_GAP_PERIODS = 10000
};

static bool cover(bl_holdings *holdings, size_t index, bl_error *error)
{
    while (holdings->count <= index)
        if (!bl_vec_push(holdings, (bl_caps){0}, error))
            return false;
    return true;
}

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
    for (size_t i = 0; i < self->accounts->history.count; i++) {
        const bl_past_use *use = &self->accounts->history.items[i];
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
                        .accounts = bl_view_accounts(view),
                        .origin = bl_view_origin(view),
                        .factors_are_stale = true};
    self->updated = self->origin;
    if (!self->accounts)
        return true;
    size_t count = self->accounts->associations.count;
    self->steady = bl_alloc(count, sizeof *self->steady, error);
    if (!self->steady || !cover(&self->associations, count, error) ||
        !bl_fair_share_init(&self->tree, self->accounts->associations.items, count, error))
        return false;
    recall_history(self);
    return true;
}

void bl_ledger_free(bl_ledger *self)
{
    bl_fair_share_free(&self->tree);
    free(self->users.items);
    free(self->by_account.items);
    free(self->associations.items);
    free(self->steady);
    free(self->recent.items);
}

/* Without accounts it is the root, which has no limits. */
static uint32_t association_of(const bl_ledger *self, const bl_request *job)
{
    return self->accounts ? self->accounts->association_of[job->index] : 0;
}

static void close_period(bl_ledger *self)
{
    bl_time period = self->rules->calc_period, reset = self->rules->reset_period;
    bool resets = reset > 0 && (self->updated - self->origin) % reset + period >= reset;
    double kept = decay_over(self, period), per_billing = bl_seconds(period) * kept;
    self->updated += period;
    for (size_t i = 0; i < self->tree.count; i++) {
        double usage = self->tree.nodes[i].usage * kept + self->steady[i] * per_billing;
        /* Amounts too small to matter would become denormal, and slow. */
        self->tree.nodes[i].usage = resets || usage < 1e-100 ? 0 : usage;
    }
    for (; self->recent.count > 0; self->recent.count--) {
        const bl_request *job = self->recent.items[self->recent.count - 1];
        uint32_t association = association_of(self, job);
        double billing = self->accounts->billing[job->index];
        self->tree.nodes[association].usage +=
            resets ? 0 : usage_of(self, billing, self->updated - job->start);
        self->steady[association] += billing;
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
        self->tree.nodes[i].usage =
            (resets ? 0 : self->tree.nodes[i].usage * all_kept) + self->steady[i] * per_billing;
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

bool bl_ledger_enrol(bl_ledger *self, const bl_request *job, bl_error *error)
{
    return cover(&self->users, job->user, error) && cover(&self->by_account, job->account, error);
}

static void add_to(bl_caps *held, const bl_request *job, int64_t sign)
{
    held->jobs += sign;
    held->cores += sign * job->shape.cores;
    held->gpus += sign * job->shape.gpus;
}

static void hold(bl_ledger *self, const bl_request *job, int64_t sign)
{
    add_to(&self->users.items[job->user], job, sign);
    add_to(&self->by_account.items[job->account], job, sign);
    for (uint32_t i = association_of(self, job); i;
         i = self->accounts->associations.items[i].parent)
        add_to(&self->associations.items[i], job, sign);
}

bool bl_ledger_start(bl_ledger *self, const bl_request *job, bl_error *error)
{
    hold(self, job, 1);
    return !self->accounts || bl_vec_push(&self->recent, job, error);
}

void bl_ledger_end(bl_ledger *self, const bl_request *job, bl_time now)
{
    hold(self, job, -1);
    if (!self->accounts)
        return;
    uint32_t association = association_of(self, job);
    double billing = self->accounts->billing[job->index];
    self->tree.nodes[association].usage +=
        usage_of(self, billing, now - BL_MAX(job->start, self->updated));
    for (size_t i = 0; job->start >= self->updated && i < self->recent.count; i++)
        if (self->recent.items[i] == job) {
            self->recent.items[i] = self->recent.items[--self->recent.count];
            return;
        }
    self->steady[association] =
        self->associations.items[association].jobs > 0 ? self->steady[association] - billing : 0;
}

typedef enum breach {
    NONE,
    OF_JOBS,
    OF_CORES,
    OF_GPUS
} breach;

static breach broken_limit(const bl_caps *limits, const bl_caps *held, const bl_request *job)
{
    if (limits->jobs && held->jobs >= limits->jobs)
        return OF_JOBS;
    if (limits->cores && held->cores && held->cores + job->shape.cores > limits->cores)
        return OF_CORES;
    if (limits->gpus && held->gpus && job->shape.gpus &&
        held->gpus + job->shape.gpus > limits->gpus)
        return OF_GPUS;
    return NONE;
}

const char *bl_ledger_limit(const bl_ledger *self, const bl_request *job)
{
    static const char *const of_user[] = {NULL, "MaxJobsPerUser", "MaxCPUsPerUser",
                                          "MaxGPUsPerUser"};
    static const char *const of_account[] = {NULL, "MaxJobsPerAccount", "MaxCPUsPerAccount",
                                             "MaxGPUsPerAccount"};
    static const char *const of_association[] = {NULL, "its association's limit on jobs",
                                                 "its association's limit on CPUs",
                                                 "its association's limit on GPUs"};
    const char *limit =
        of_user[broken_limit(&self->config->per_user, &self->users.items[job->user], job)];
    if (!limit)
        limit = of_account[broken_limit(&self->config->per_account,
                                        &self->by_account.items[job->account], job)];
    for (uint32_t i = association_of(self, job); i && !limit;
         i = self->accounts->associations.items[i].parent)
        limit = of_association[broken_limit(&self->accounts->associations.items[i].limits,
                                            &self->associations.items[i], job)];
    return limit;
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
    return self->tree.nodes[association_of(self, job)].factor;
}
