/* The layer of the plan for what belongs to no node: resources such as licences, and power.
 *
 * Each has a profile of its own, and a job must fit in all of them and in the plan below at once.
 * The search asks each in turn for its earliest start from the best time so far, until none moves
 * it. Say the licence is free over [0, 10) and from 40, and the nodes from 20. For a job of 5 the
 * licence says 0, the nodes then say 20, the licence then says 40, and the nodes agree.
 *
 * Power differs in that a job's need depends on its nodes. The search goes by its rating
 * (ratings.h), and then makes sure that the nodes which it has found draw no more than is free. */
#include <string.h>

#include "sim/plan/power.h"

/* What a slot takes. Those since saving are kept, so that restoring can give them back. */
typedef struct taking {
    uint32_t kind;
    int32_t power;
    bl_time start, end;
} taking;

typedef struct machine_wide {
    bl_plan plan;
    const bl_kinds *kinds;
    const bl_machine *machine;
    bl_profile *profiles; /* one for each of the machine's extras; those on nodes are never used */
    bl_power_plan *power; /* NULL without a cap */
    bl_parcels nodes, former; /* scratch: those just found, and those of a slot being improved */
    bool has_delayed; /* the last search passed over some time without asking the plan below */
    bool saving;
    BL_VEC(taking) since_save;
} machine_wide;

static bl_power_plan *power_of(const bl_plan *plan)
{
    return ((const machine_wide *)plan)->power;
}

static uint32_t kind_of(const bl_plan *plan, const bl_request *job)
{
    return power_of(plan) ? bl_rating_of(power_of(plan), &job->shape)->kind : job->shape.kind;
}

/* The job as the plan below knows it, which has no ratings. A caller may have an older and shorter
 * request, so no more is read than the plan needs. */
static bl_request as_below(const bl_plan *plan, const bl_request *job)
{
    bl_request below = {0};
    memcpy(&below, job, offsetof(bl_request, limit_class));
    below.shape.kind = kind_of(plan, job);
    return below;
}

static bl_extra_list needs_of(const bl_plan *plan, uint32_t kind)
{
    const bl_kind *known = &((const machine_wide *)plan)->kinds->kinds.items[kind];
    return (bl_extra_list){known->machine_wide.items, known->machine_wide.count};
}

static bool needs_nothing(const bl_plan *plan, const bl_request *job)
{
    return !power_of(plan) && needs_of(plan, job->shape.kind).count == 0;
}

/* Sites have hundreds of licences, so a profile is brought up to the present only when it is
 * used. */
static bl_profile *profile_of(bl_plan *plan, uint32_t resource)
{
    bl_profile *profile = &((machine_wide *)plan)->profiles[resource - BL_FIRST_EXTRA];
    bl_profile_advance(profile, plan->base->now);
    return profile;
}

static taking taken_by(const bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    const bl_power_plan *power = power_of(plan);
    return (taking){kind_of(plan, job), power ? power->held.items[slot->placement].amount : 0,
                    slot->start, slot->end};
}

static void add(bl_plan *plan, taking what, int sign)
{
    bl_extra_list needs = needs_of(plan, what.kind);
    for (size_t i = 0; i < needs.count; i++)
        plan->base->out_of_memory |=
            !bl_profile_add(profile_of(plan, needs.items[i].resource), what.start, what.end,
                            sign * needs.items[i].amount);
    if (what.power)
        bl_headroom_add(&power_of(plan)->headroom, what.start, what.end, sign * what.power);
}

/* No start on these terms is before this, whatever the nodes. */
static bl_time first_supplied(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    bl_power_plan *power = power_of(plan);
    bl_time from = terms->from;
    if (power && !terms->is_under_way)
        from = bl_headroom_earliest(&power->headroom, bl_rating_of(power, &job->shape)->amount,
                                    job->planned, from, terms->latest);
    bl_extra_list needs = needs_of(plan, kind_of(plan, job));
    for (size_t i = 0; i < needs.count && from != BL_NEVER; i++)
        from = bl_profile_earliest(profile_of(plan, needs.items[i].resource), needs.items[i].amount,
                                   job->planned, from, terms->latest);
    return from;
}

/* `start`, unless the nodes just found would draw too much from then. Then it is the next time at
 * which there is power for them, or at which other nodes might be found. */
static bl_time confirm_power(bl_plan *plan, const bl_request *job, bl_time start)
{
    bl_power_plan *power = power_of(plan);
    const bl_rating *rating = bl_rating_of(power, &job->shape);
    int32_t drawn = bl_rating_on(&power->ratings, rating, plan->below->type->found(plan->below));
    bl_time enough = drawn <= rating->amount ? start
                                             : bl_headroom_earliest(&power->headroom, drawn,
                                                                    job->planned, start, BL_NEVER),
            changes = BL_NEVER;
    if (enough == start)
        return start;
    power->refused = drawn;
    power->has_refused = true;
    if (start < power->headroom.taken_until)
        bl_headroom_at(&power->headroom, start, &changes);
    return BL_MIN(enough, changes);
}

static bl_time wide_earliest(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    bool *has_delayed = &((machine_wide *)plan)->has_delayed;
    bl_terms rest = *terms;
    *has_delayed = terms->from > plan->base->now || terms->pinned;
    for (bl_time agreed = -1; rest.from != BL_NEVER;) {
        rest.from = first_supplied(plan, job, &rest);
        *has_delayed |= rest.from > BL_MAX(agreed, plan->base->now);
        if (rest.from == BL_NEVER)
            break;
        if (rest.from != agreed) {
            bl_request below = as_below(plan, job);
            agreed = rest.from = plan->below->type->earliest(plan->below, &below, &rest);
        } else if (!power_of(plan) || terms->is_under_way ||
                   (rest.from = confirm_power(plan, job, agreed)) == agreed) {
            break;
        }
    }
    return rest.from;
}

static void copy_parcels(bl_plan *plan, bl_parcels *copy, const bl_parcels *parcels)
{
    bl_error unused;
    copy->count = 0;
    plan->base->out_of_memory |= !bl_parcels_append(copy, parcels, &unused);
}

/* Notes how much power a new slot holds. */
static bool hold_power(bl_plan *plan, const bl_request *job, const bl_terms *terms,
                       const bl_slot *slot)
{
    bl_power_plan *power = power_of(plan);
    const bl_rating *rating = bl_rating_of(power, &job->shape);
    int32_t held = bl_rating_on(&power->ratings, rating, bl_plan_parcels(plan, slot));
    if (terms->is_under_way || terms->is_forced) {
        /* However far such jobs overdraw the cap, they must not overflow its profile. */
        int64_t free = bl_headroom_at(&power->headroom, plan->base->now, &(bl_time){0});
        held = (int32_t)BL_MIN(held, BL_MAX(free + BL_EXTRA_MAX / 2, 0));
    } else if (!terms->starts) {
        held = BL_MAX(held, rating->amount);
    }
    bl_error unused;
    if (!bl_vec_reserve(&power->held, (size_t)slot->placement + 1, &unused))
        return false;
    power->held.items[slot->placement] =
        (bl_held_power){held, !((machine_wide *)plan)->has_delayed, *power->disturbances};
    return true;
}

static bool wide_reserve(bl_plan *plan, const bl_request *job, const bl_terms *terms, bl_slot *slot)
{
    machine_wide *self = (machine_wide *)plan;
    if (needs_nothing(plan, job))
        return plan->below->type->reserve(plan->below, job, terms, slot);
    if (self->power)
        self->power->refused = 0;
    bl_time start = terms->is_forced ? plan->base->now : wide_earliest(plan, job, terms);
    *slot = bl_terms_slot(terms, job, BL_NEVER);
    if (start == BL_NEVER)
        return false;
    bl_terms found = *terms;
    found.from = found.latest = start;
    if (self->power && !found.pinned) {
        copy_parcels(plan, &self->nodes, plan->below->type->found(plan->below));
        found.pinned = &self->nodes;
    }
    bl_request below = as_below(plan, job);
    if (plan->base->out_of_memory || !plan->below->type->reserve(plan->below, &below, &found, slot))
        return false;
    if (self->power && !hold_power(plan, job, terms, slot)) {
        plan->base->out_of_memory = true;
        slot->start = BL_NEVER;
        return false;
    }
    taking took = taken_by(plan, job, slot);
    add(plan, took, -1);
    bl_error unused;
    plan->base->out_of_memory |= self->saving && !bl_vec_push(&self->since_save, took, &unused);
    return true;
}

static void wide_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    ((machine_wide *)plan)->saving = false;
    add(plan, taken_by(plan, job, slot), 1);
    bl_request below = as_below(plan, job);
    plan->below->type->release(plan->below, &below, slot);
}

/* The plan below can often tell at a glance that it has nothing earlier. If the earliest slot that
 * it has also has power, that is the answer. Otherwise the slot is released, and this is false. */
static bool improve_by_nodes(bl_plan *plan, const bl_request *job, bl_slot *slot)
{
    machine_wide *self = (machine_wide *)plan;
    bl_request below = as_below(plan, job);
    self->saving = self->has_delayed = false;
    add(plan, taken_by(plan, job, slot), 1);
    plan->below->type->improve(plan->below, &below, slot, 1);
    if (slot->start == BL_NEVER)
        return false;
    plan->base->out_of_memory |= !hold_power(plan, job, &(bl_terms){0}, slot);
    if (plan->base->out_of_memory)
        return true;
    taking took = taken_by(plan, job, slot);
    bool has_power = bl_headroom_earliest(&self->power->headroom, took.power, took.end - took.start,
                                          took.start, took.start) == took.start;
    if (has_power)
        add(plan, took, -1);
    else
        plan->below->type->release(plan->below, &below, slot);
    return has_power;
}

/* Whether a slot that nothing has run into must stay, as far as can be told without releasing it.
 * If there is no power just before it, an earlier one could use nothing that it holds. */
static bool must_stay(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    bl_power_plan *power = power_of(plan);
    bl_headroom *headroom = &power->headroom;
    int32_t amount = bl_rating_of(power, &job->shape)->amount;
    bl_time last = slot->start - 1;
    return power->held.items[slot->placement].disturbances == *power->disturbances &&
           last >= plan->base->now && slot->end - slot->start == job->planned &&
           bl_headroom_earliest(headroom, amount, 1, last, last) == BL_NEVER &&
           wide_earliest(plan, job, &(bl_terms){.latest = last}) == BL_NEVER;
}

static size_t wide_improve(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    machine_wide *self = (machine_wide *)plan;
    if (needs_nothing(plan, job))
        return plan->below->type->improve(plan->below, job, slot, count);
    if (self->power && self->power->keeps_nodes && must_stay(plan, job, slot))
        return count;
    bl_time old_start = slot->start;
    const bl_parcels *had = bl_machine_is_pool(self->machine) ? NULL : bl_plan_parcels(plan, slot);
    if (had)
        copy_parcels(plan, &self->former, had);
    if (!self->power || !self->power->held.items[slot->placement].waits_for_nodes ||
        needs_of(plan, kind_of(plan, job)).count > 0)
        wide_release(plan, job, slot);
    else if (improve_by_nodes(plan, job, slot))
        return count;
    /* A selector is a heuristic, so with more to choose from it may yet miss what the job had. */
    if (!wide_reserve(plan, job, &(bl_terms){.latest = old_start}, slot) &&
        !(had && wide_reserve(plan, job, &(bl_terms){old_start, old_start, .pinned = &self->former},
                              slot)))
        wide_reserve(plan, job, &(bl_terms){.latest = BL_NEVER}, slot);
    /* If the first cannot move, neither can its equals. */
    return slot->start == old_start ? count : 1;
}

static void wide_save(bl_plan *plan)
{
    ((machine_wide *)plan)->saving = true;
    ((machine_wide *)plan)->since_save.count = 0;
    plan->below->type->save(plan->below);
}

static void wide_restore(bl_plan *plan)
{
    machine_wide *self = (machine_wide *)plan;
    while (self->since_save.count > 0)
        add(plan, self->since_save.items[--self->since_save.count], 1);
    plan->below->type->restore(plan->below);
}

static void wide_exclude(bl_plan *plan, uint32_t queue)
{
    plan->below->type->exclude(plan->below, queue);
}

static bool wide_can_hold(bl_plan *plan, const bl_request *job)
{
    const bl_machine *machine = ((machine_wide *)plan)->machine;
    bl_request below = as_below(plan, job);
    bl_extra_list needs = needs_of(plan, below.shape.kind);
    for (size_t i = 0; i < needs.count; i++)
        if (needs.items[i].amount > bl_machine_resource(machine, needs.items[i].resource).total)
            return false;
    return plan->below->type->can_hold(plan->below, &below);
}

/* Too little is free now, or the cap is known to fall too far before the job would end. */
static bool lacks_power(bl_plan *plan, const bl_request *job)
{
    bl_headroom *headroom = &power_of(plan)->headroom;
    const bl_power_cap *cap = headroom->cap;
    int32_t amount = bl_rating_of(power_of(plan), &job->shape)->amount;
    bl_time now = plan->base->now, known = now + BL_MIN(job->planned, cap->notice + 1);
    if (bl_headroom_earliest(headroom, amount, job->planned, now, now) == now)
        return false;
    return amount > bl_headroom_at(headroom, now, &(bl_time){0}) ||
           bl_series_extremes(&cap->watts, now, known).lowest < bl_series_at(&cap->watts, now);
}

static bl_obstacle wide_obstacle(bl_plan *plan, const bl_request *job)
{
    bl_request below = as_below(plan, job);
    bl_extra_list needs = needs_of(plan, below.shape.kind);
    for (size_t i = 0; i < needs.count; i++)
        if (needs.items[i].amount > bl_profile_free_now(profile_of(plan, needs.items[i].resource)))
            return BL_LACKS + needs.items[i].resource;
    bl_obstacle obstacle = plan->below->type->obstacle(plan->below, &below);
    return obstacle == BL_OUTRANKED && power_of(plan) && lacks_power(plan, job) ? BL_LACKS_POWER
                                                                                : obstacle;
}

static void wide_move_end(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end)
{
    taking between = taken_by(plan, job, slot);
    between.start = BL_MIN(slot->end, end);
    between.end = BL_MAX(slot->end, end);
    add(plan, between, end > slot->end ? -1 : 1);
    bl_request below = as_below(plan, job);
    plan->below->type->move_end(plan->below, &below, slot, end);
}

static void wide_advance(bl_plan *plan, bl_time now)
{
    plan->below->type->advance(plan->below, now);
}

static void wide_destroy(bl_plan *plan)
{
    machine_wide *self = (machine_wide *)plan;
    for (size_t i = 0; self->profiles && i < self->machine->extras.count; i++)
        bl_profile_free(&self->profiles[i]);
    free(self->profiles);
    free(self->nodes.items);
    free(self->former.items);
    free(self->since_save.items);
    free(self);
}

static const bl_plan_type wide_type = {
    .earliest = wide_earliest,
    .reserve = wide_reserve,
    .release = wide_release,
    .improve = wide_improve,
    .save = wide_save,
    .restore = wide_restore,
    .exclude = wide_exclude,
    .can_hold = wide_can_hold,
    .obstacle = wide_obstacle,
    .move_end = wide_move_end,
    .advance = wide_advance,
    .destroy = wide_destroy,
};

bl_plan *bl_machine_wide_plan(bl_plan *base, const bl_kinds *kinds, bl_power_plan *power,
                              bl_error *error)
{
    const bl_machine *machine = kinds->setup->machine;
    if (!base || (machine->extras.count == 0 && !power))
        return base;
    machine_wide *self = bl_alloc(1, sizeof *self, error);
    if (!self) {
        bl_plan_destroy(base);
        return NULL;
    }
    *self = (machine_wide){
        .plan = {.type = &wide_type, .below = base, .base = base},
        .kinds = kinds,
        .machine = machine,
        .power = power,
        .profiles = bl_alloc(machine->extras.count, sizeof(bl_profile), error),
    };
    bool ok = self->profiles != NULL;
    for (size_t i = 0; ok && i < machine->extras.count; i++)
        ok = bl_profile_init(&self->profiles[i], (int32_t)machine->extras.items[i].total) ||
             bl_fail_memory(error);
    if (ok)
        return &self->plan;
    bl_plan_destroy(&self->plan);
    return NULL;
}
