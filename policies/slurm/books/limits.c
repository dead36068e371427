#include "policies/slurm/books/limits.h"

#include <math.h>

/* The head of a `for` loop, which declares `each`. */
#define EACH_BINDING(rules)                                                                        \
    const bl_binding *each = (rules)->bindings.items;                                              \
    each != NULL &&each < (rules)->bindings.items + (rules)->bindings.count;                       \
    each++

/* What other jobs have taken of a quota. */
typedef struct taken {
    double jobs, amount, minutes_ahead, minutes_used;
} taken;

static bl_counter *counter_of(const bl_bindings *all, const bl_binding *binding)
{
    return &all->counters.items[binding->counter];
}

static double amount_of(const bl_bindings *all, const bl_bound_job *job, const bl_binding *binding)
{
    return bl_measure_has_tres(binding->quota->measure)
               ? bl_holding_amount(all->scales, job->holding, &binding->quota->tres)
               : 1;
}

/* Rounding must not make 600 seconds a hair less than 10 minutes. */
static double whole_minutes(double seconds)
{
    return floor(seconds / 60 + 1e-9);
}

static double minutes_asked(const bl_bound_job *job)
{
    double minutes = ceil(bl_seconds(job->limit) / 60);
    return job->rules->qos->scales_request ? floor(minutes * job->rules->qos->usage_factor)
                                           : minutes;
}

static bool counts_distinct_nodes(const bl_bindings *all, const bl_binding *binding)
{
    const bl_quota *quota = binding->quota;
    return quota->measure == BL_TRES_HELD && quota->tres.kind == BL_TRES_NODE &&
           quota->scope != BL_FOR_EACH_JOB && !bl_machine_is_pool(all->scales->site.machine);
}

/* Of the job's nodes, those that the counter has already. Before they are chosen, the most that
 * could be. */
static double nodes_in_common(const bl_counter *counter, const bl_holding *holding)
{
    if (!holding->parcels)
        return holding->has_whole_nodes ? 0
                                        : fmin(counter->nodes_in_part, holding->of[BL_TRES_NODE]);
    double common = 0;
    for (size_t i = 0; counter->cores_on && i < holding->parcels->count; i++) {
        const bl_parcel *parcel = &holding->parcels->items[i];
        for (int32_t node = parcel->node; node < parcel->node + parcel->count; node++)
            common += counter->cores_on[node] > 0;
    }
    return common;
}

static taken taken_of(const bl_bindings *all, const bl_bound_job *job, const bl_binding *binding)
{
    const bl_quota *quota = binding->quota;
    if (quota->scope == BL_FOR_EACH_JOB)
        return (taken){0};
    const bl_counter *counter = counter_of(all, binding);
    taken result = {.jobs = counter->jobs, .amount = counter->amount};
    /* A job whose use is free is not held for the TRES minutes of others. */
    if (!bl_counts_time(quota) ||
        (job->rules->qos->usage_factor == 0 && quota->measure != BL_MINUTES_USED))
        return result;
    result.minutes_ahead = whole_minutes(counter->amount);
    if (bl_counts_past_use(quota))
        result.minutes_used = whole_minutes(bl_ledger_used(all->ledger, counter->meter));
    return result;
}

/* More nodes bring more of what a job asks for on each, and whole ones more of anything. */
static bool could_grow(const bl_holding *holding, bl_tres_kind kind, double wanted)
{
    return holding->may_grow && (holding->has_whole_nodes || (wanted > 0 && kind != BL_TRES_CPU));
}

/* `wanted` is the job's amount of the binding's TRES. A job that wants none is not held for it. */
static bool breaks(const bl_bound_job *job, const bl_binding *binding, double wanted, taken others,
                   bool is_safe)
{
    double most = binding->value;
    switch (binding->quota->measure) {
    case BL_JOBS_RUNNING:
        return others.jobs >= most;
    case BL_MINUTES_ASKED:
        return minutes_asked(job) > most;
    case BL_TRES_HELD:
        return wanted > 0 && others.amount + wanted > most;
    case BL_TRES_PER_NODE:
        return !job->holding->may_grow && floor(wanted / job->holding->of[BL_TRES_NODE]) > most;
    case BL_TRES_AT_LEAST:
        return wanted < most && !could_grow(job->holding, binding->quota->tres.kind, wanted);
    case BL_TRES_MINUTES_AHEAD:
        wanted *= minutes_asked(job);
        return wanted > 0 && others.minutes_ahead + wanted > most;
    case BL_MINUTES_USED:
    case BL_TRES_MINUTES_USED:
        wanted *= minutes_asked(job);
        return (wanted > 0 || binding->quota->measure == BL_MINUTES_USED) &&
               (others.minutes_used >= most ||
                (is_safe && others.minutes_used + others.minutes_ahead + wanted > most));
    default:
        return false;
    }
}

const bl_binding *bl_limits_holding(const bl_bindings *all, const bl_bound_job *job)
{
    for (EACH_BINDING(job->rules)) {
        if (!each->decides)
            continue;
        double wanted = amount_of(all, job, each);
        if (counts_distinct_nodes(all, each))
            wanted -= nodes_in_common(counter_of(all, each), job->holding);
        if (breaks(job, each, wanted, taken_of(all, job, each), all->rules->is_safe))
            return each;
    }
    return NULL;
}

/* All that other jobs have taken comes back in time, but for past use that is never forgotten. */
const bl_binding *bl_limits_holding_for_ever(const bl_bindings *all, const bl_bound_job *job)
{
    for (EACH_BINDING(job->rules)) {
        taken lasting = {0};
        if (bl_counts_past_use(each->quota) &&
            !bl_ledger_forgets(all->ledger, counter_of(all, each)->meter))
            lasting.minutes_used = taken_of(all, job, each).minutes_used;
        if (each->decides &&
            breaks(job, each, amount_of(all, job, each), lasting, all->rules->is_safe))
            return each;
    }
    return NULL;
}

bl_time bl_limits_held_until(const bl_bindings *all, const bl_bound_job *job)
{
    bl_time until = -BL_NEVER;
    for (EACH_BINDING(job->rules)) {
        if (!each->decides || !bl_counts_past_use(each->quota))
            continue;
        double wanted = amount_of(all, job, each);
        taken past = {.minutes_used = taken_of(all, job, each).minutes_used};
        if (!breaks(job, each, wanted, past, all->rules->is_safe))
            continue;
        double too_many =
            each->value - (all->rules->is_safe ? fmax(wanted * minutes_asked(job) - 1, 0) : 0);
        bl_time end = bl_ledger_stays_above(all->ledger, counter_of(all, each)->meter,
                                            60 * fmax(too_many, 1));
        until = BL_MAX(until, end);
    }
    return until;
}

const bl_binding *bl_limits_denying(const bl_bindings *all, const bl_bound_job *job)
{
    for (EACH_BINDING(job->rules)) {
        if (!each->decides)
            continue;
        if (each->quota->measure == BL_JOBS_SUBMITTED
                ? counter_of(all, each)->jobs >= each->value
                : job->rules->denies_on_limit &&
                      breaks(job, each, amount_of(all, job, each), (taken){0}, true))
            return each;
    }
    return NULL;
}

/* Slurm leaves the root's allowances out of this test. */
const bl_binding *bl_limits_overdrawn(const bl_bindings *all, const bl_bound_job *job)
{
    for (EACH_BINDING(job->rules))
        if (each->decides && !each->is_of_root && bl_counts_past_use(each->quota) &&
            amount_of(all, job, each) > 0 &&
            whole_minutes(bl_ledger_used(all->ledger, counter_of(all, each)->meter)) >= each->value)
            return each;
    return NULL;
}

void bl_limits_count_submitted(bl_bindings *all, const bl_class_rules *rules, int change,
                               uint64_t mark)
{
    for (EACH_BINDING(rules)) {
        if (each->quota->measure != BL_JOBS_SUBMITTED || counter_of(all, each)->mark == mark)
            continue;
        counter_of(all, each)->mark = mark;
        counter_of(all, each)->jobs += (uint32_t)change;
    }
}

static void count_nodes(const bl_machine *machine, bl_counter *counter, const bl_holding *holding,
                        int sign)
{
    for (size_t i = 0; i < holding->parcels->count; i++) {
        const bl_parcel *parcel = &holding->parcels->items[i];
        int32_t all_cores = bl_machine_group_of(machine, parcel->node)->each.cores;
        int32_t change = sign * (holding->has_whole_nodes ? all_cores : parcel->amount.cores);
        for (int32_t node = parcel->node; node < parcel->node + parcel->count; node++) {
            int32_t before = counter->cores_on[node], after = counter->cores_on[node] += change;
            counter->amount += (after > 0) - (before > 0);
            counter->nodes_in_part +=
                (after > 0 && after < all_cores) - (before > 0 && before < all_cores);
        }
    }
}

static bool counts_running_jobs(const bl_binding *binding)
{
    const bl_quota *quota = binding->quota;
    return quota->scope != BL_FOR_EACH_JOB && quota->measure != BL_JOBS_SUBMITTED &&
           quota->measure != BL_JOBS_ACCRUING;
}

static void count_held(bl_bindings *all, const bl_bound_job *job, const bl_binding *binding,
                       int sign)
{
    bl_counter *counter = counter_of(all, binding);
    counter->jobs += (uint32_t)sign;
    if (counts_distinct_nodes(all, binding))
        count_nodes(all->scales->site.machine, counter, job->holding, sign);
    else if (binding->quota->measure == BL_TRES_HELD)
        counter->amount += sign * amount_of(all, job, binding);
    if (counter->jobs > 0)
        return;
    counter->amount = 0;
    free(counter->cores_on);
    counter->cores_on = NULL;
}

bool bl_limits_take(bl_bindings *all, const bl_bound_job *job, bl_error *error)
{
    size_t nodes = (size_t)all->scales->site.machine->nodes;
    for (EACH_BINDING(job->rules)) {
        if (counts_distinct_nodes(all, each) && !counter_of(all, each)->cores_on &&
            !(counter_of(all, each)->cores_on = bl_alloc(nodes, sizeof(int32_t), error)))
            return false;
        if (counts_running_jobs(each))
            count_held(all, job, each, 1);
    }
    return true;
}

void bl_limits_give_up(bl_bindings *all, const bl_bound_job *job)
{
    for (EACH_BINDING(job->rules))
        if (counts_running_jobs(each))
            count_held(all, job, each, -1);
}

static double rate_of(const bl_bindings *all, const bl_bound_job *job, const bl_binding *binding)
{
    return amount_of(all, job, binding) * job->rules->qos->usage_factor;
}

void bl_limits_commit(bl_bindings *all, const bl_bound_job *job, bl_time change)
{
    for (EACH_BINDING(job->rules))
        if (bl_counts_time(each->quota) && bl_measure_has_tres(each->quota->measure))
            counter_of(all, each)->amount += rate_of(all, job, each) * bl_seconds(change);
}

void bl_limits_start_using(bl_bindings *all, const bl_bound_job *job, bl_time now)
{
    for (EACH_BINDING(job->rules))
        if (bl_counts_past_use(each->quota))
            bl_ledger_start(all->ledger, counter_of(all, each)->meter, rate_of(all, job, each),
                            now);
}

void bl_limits_stop_using(bl_bindings *all, const bl_bound_job *job, bl_time start, bl_time now)
{
    for (EACH_BINDING(job->rules))
        if (bl_counts_past_use(each->quota))
            bl_ledger_stop(all->ledger, counter_of(all, each)->meter, rate_of(all, job, each),
                           start, now);
}

void bl_limits_recall(bl_bindings *all, const bl_bound_job *job, bl_time start, bl_time end)
{
    for (EACH_BINDING(job->rules))
        if (bl_counts_past_use(each->quota))
            bl_ledger_recall(all->ledger, counter_of(all, each)->meter, rate_of(all, job, each),
                             start, end);
}
