#include "policies/slurm/books/bindings.h"

#include <math.h>

/* From this release on the smallest accrue limit of a QOS or association decides, not its first. */
#define SMALLEST_ACCRUAL_SINCE 2411

/* One class's rules, as they are gathered from one owner of quotas after another. */
typedef struct gathering {
    bl_bindings *all;
    const bl_accounts *accounts;
    bl_job_class job;
    bl_class_rules *rules;
    const bl_qos *of_queue;
    double limit_factor;
    size_t from_qos;  /* how many of the bindings are a QOS's; SIZE_MAX until that is known */
    size_t accrual;   /* one more than that binding's position */
    int accrual_rank; /* of its owner: the job's QOS, its association, and then each account */
} gathering;

static bool limits_the_same(const bl_quota *earlier, const bl_quota *later)
{
    bool is_for_each = earlier->scope == BL_FOR_EACH_ACCOUNT || earlier->scope == BL_FOR_EACH_USER;
    return (earlier->scope == later->scope ||
            (is_for_each && later->scope == BL_FOR_EACH_ASSOCIATION)) &&
           earlier->measure == later->measure && bl_tres_equal(&earlier->tres, &later->tres);
}

static bool is_displaced(const gathering *self, const bl_quota *quota)
{
    size_t count = self->rules->bindings.count;
    if (quota->scope == BL_FOR_GROUP)
        count = BL_MIN(count, self->from_qos);
    for (size_t i = 0; i < count; i++)
        if (limits_the_same(self->rules->bindings.items[i].quota, quota))
            return true;
    return false;
}

static bool find_counter(const gathering *self, bl_binding *binding, bool decays, bl_error *error)
{
    bl_bindings *all = self->all;
    const bl_quota *quota = binding->quota;
    const uint32_t among[] = {[BL_FOR_GROUP] = 0,
                              [BL_FOR_EACH_ACCOUNT] =
                                  self->accounts->associations.items[self->job.association].parent,
                              [BL_FOR_EACH_USER] = self->job.user,
                              [BL_FOR_EACH_ASSOCIATION] = self->job.association};
    const uint32_t key[] = {(uint32_t)(quota - self->accounts->quotas.all.items),
                            among[quota->scope]};
    bl_name number;
    if (!bl_names_intern(&all->counter_keys, (const char *)key, sizeof key, &number, error))
        return false;
    binding->counter = number - 1;
    bl_counter fresh = {.meter = (uint32_t)all->ledger->meters.count};
    return number <= all->counters.count ||
           ((!bl_counts_past_use(quota) || bl_ledger_add_meter(all->ledger, decays, error)) &&
            bl_vec_push(&all->counters, fresh, error));
}

/* `qos` is the quota's owner, or NULL for an association. */
static double value_in_force(const gathering *self, const bl_quota *quota, const bl_qos *qos)
{
    if (qos && qos->is_relative && bl_measure_has_tres(quota->measure))
        return floor(quota->value *
                     bl_scales_capacity(self->all->scales, self->job.queue, qos != self->of_queue,
                                        &quota->tres) /
                     100);
    bool is_scaled = !qos && self->limit_factor > 0 && quota->measure == BL_TRES_HELD;
    return is_scaled ? floor(quota->value * self->limit_factor) : quota->value;
}

/* Offers the binding that is about to be added as the one that decides on age. */
static void offer_accrual(gathering *self, const bl_binding *binding, int rank)
{
    const bl_binding *best = self->accrual ? &self->rules->bindings.items[self->accrual - 1] : NULL;
    bool goes_by_size = self->all->rules->version >= SMALLEST_ACCRUAL_SINCE;
    if (best && (rank != self->accrual_rank ? rank > self->accrual_rank
                 : goes_by_size && binding->value != best->value
                     ? binding->value > best->value
                     : binding->quota->scope > best->quota->scope))
        return;
    self->accrual = self->rules->bindings.count + 1;
    self->accrual_rank = rank;
}

static bool bind(gathering *self, const bl_quota *quota, const bl_qos *qos, int rank, bool is_root,
                 bl_error *error)
{
    bl_class_rules *rules = self->rules;
    bl_binding binding = {.quota = quota,
                          .value = value_in_force(self, quota, qos),
                          .decides = !is_displaced(self, quota),
                          .is_of_root = is_root};
    if (quota->measure == BL_JOBS_ACCRUING) {
        if ((qos && qos != rules->qos) || self->all->rules->accrues_always)
            return true;
        if (binding.decides)
            offer_accrual(self, &binding, quota->scope == BL_FOR_EACH_ASSOCIATION ? 1 : rank);
    } else if (quota->measure != BL_JOBS_SUBMITTED) {
        rules->may_hold |= binding.decides;
    }
    rules->has_clock |= bl_counts_time(quota);
    return (quota->scope == BL_FOR_EACH_JOB ||
            find_counter(self, &binding, !qos || !qos->never_decays, error)) &&
           bl_vec_push(&rules->bindings, binding, error);
}

static bool gather_from_qos(gathering *self, const bl_qos *qos, bl_error *error)
{
    self->rules->denies_on_limit |= qos->denies_on_limit;
    self->limit_factor = self->limit_factor > 0 ? self->limit_factor : qos->limit_factor;
    bool ok = true;
    for (size_t i = 0; ok && i < qos->quotas.count; i++)
        ok = bind(self, &self->accounts->quotas.all.items[qos->quotas.first + i], qos, 0, false,
                  error);
    return ok;
}

static bool gather(gathering *self, bl_error *error)
{
    const bl_accounts *accounts = self->accounts;
    const bl_qos *own = self->rules->qos, *of_queue = self->of_queue;
    if (!gather_from_qos(self, own->overrides_queue ? own : of_queue, error) ||
        (own != of_queue && !gather_from_qos(self, own->overrides_queue ? of_queue : own, error)))
        return false;
    self->from_qos = self->rules->bindings.count;
    uint32_t at = self->job.association;
    for (int rank = 1;; rank++, at = accounts->associations.items[at].parent) {
        bl_quota_span span = accounts->terms.items[at].quotas;
        for (size_t i = span.first; i < span.first + span.count; i++)
            if (!bind(self, &accounts->quotas.all.items[i], NULL, rank, at == 0, error))
                return false;
        if (at == 0)
            return true;
    }
}

const bl_class_rules *bl_bindings_of(bl_bindings *self, bl_job_class job, bl_error *error)
{
    bl_name number;
    if (!bl_names_intern(&self->class_keys, (const char *)&job, sizeof job, &number, error))
        return NULL;
    if (number <= self->classes.count)
        return self->classes.items[number - 1];
    bl_class_rules *rules = bl_alloc(1, sizeof *rules, error);
    if (!rules || !bl_vec_push(&self->classes, rules, error)) {
        free(rules);
        return NULL;
    }
    const bl_accounts *accounts = self->scales->site.accounts;
    rules->qos = bl_qos_at(accounts, job.qos);
    gathering work = {.all = self,
                      .accounts = accounts,
                      .job = job,
                      .rules = rules,
                      .of_queue = bl_qos_of_queue(accounts, job.queue),
                      .from_qos = SIZE_MAX};
    if (!gather(&work, error))
        return NULL;
    rules->accrual = work.accrual ? &rules->bindings.items[work.accrual - 1] : NULL;
    return rules;
}

void bl_bindings_free(bl_bindings *self)
{
    for (size_t i = 0; i < self->classes.count; i++) {
        free(self->classes.items[i]->bindings.items);
        free(self->classes.items[i]);
    }
    for (size_t i = 0; i < self->counters.count; i++)
        free(self->counters.items[i].cores_on);
    free(self->classes.items);
    free(self->counters.items);
    bl_names_free(&self->class_keys);
    bl_names_free(&self->counter_keys);
}
