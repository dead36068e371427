/* The layer of the plan for resources that belong to no node, such as licences.
 *
 * Each has a profile of its own, and a job must fit in all of them and in the plan below at once.
 * The search asks each in turn for its earliest start from the best time so far, until none moves
 * it. Say the licence is free over [0, 10) and from 40, and the nodes from 20. For a job of 5 the
 * licence says 0, the nodes then say 20, the licence then says 40, and the nodes agree. */
#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"
#include "sim/plan/profile.h"

/* What a reservation took, so that restoring can give it back. */
typedef struct taking {
    uint32_t kind;
    bl_time start, end;
} taking;

typedef struct machine_wide {
    bl_plan plan;
    const bl_kinds *kinds;
    const bl_machine *machine;
    bl_profile *profiles; /* one for each of the machine's extras; those on nodes are never used */
    bool saving;
    BL_VEC(taking) since_save;
} machine_wide;

static bl_extra_list needs_of(const bl_plan *plan, uint32_t kind)
{
    const bl_kind *known = &((const machine_wide *)plan)->kinds->kinds.items[kind];
    return (bl_extra_list){known->machine_wide.items, known->machine_wide.count};
}

/* Sites have hundreds of licences, so a profile is brought up to the present only when it is
 * used. */
static bl_profile *profile_of(bl_plan *plan, uint32_t resource)
{
    bl_profile *profile = &((machine_wide *)plan)->profiles[resource - BL_FIRST_EXTRA];
    bl_profile_advance(profile, plan->base->now);
    return profile;
}

static void add(bl_plan *plan, uint32_t kind, bl_time start, bl_time end, int sign)
{
    bl_extra_list needs = needs_of(plan, kind);
    for (size_t i = 0; i < needs.count; i++)
        plan->base->out_of_memory |= !bl_profile_add(profile_of(plan, needs.items[i].resource),
                                                     start, end, sign * needs.items[i].amount);
}

static bl_time wide_earliest(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    bl_extra_list needs = needs_of(plan, job->shape.kind);
    bl_terms rest = *terms;
    for (bl_time agreed = -1; rest.from != BL_NEVER;) {
        for (size_t i = 0; i < needs.count && rest.from != BL_NEVER; i++)
            rest.from =
                bl_profile_earliest(profile_of(plan, needs.items[i].resource),
                                    needs.items[i].amount, job->planned, rest.from, rest.latest);
        if (rest.from == agreed || rest.from == BL_NEVER)
            break;
        agreed = rest.from = plan->below->type->earliest(plan->below, job, &rest);
    }
    return rest.from;
}

static bool wide_reserve(bl_plan *plan, const bl_request *job, const bl_terms *terms, bl_slot *slot)
{
    machine_wide *self = (machine_wide *)plan;
    if (needs_of(plan, job->shape.kind).count == 0)
        return plan->below->type->reserve(plan->below, job, terms, slot);
    bl_terms found = *terms;
    found.from = found.latest =
        terms->is_forced ? plan->base->now : wide_earliest(plan, job, terms);
    *slot = bl_terms_slot(terms, job, BL_NEVER);
    if (found.from == BL_NEVER || !plan->below->type->reserve(plan->below, job, &found, slot))
        return false;
    taking took = {job->shape.kind, slot->start, slot->end};
    add(plan, took.kind, took.start, took.end, -1);
    bl_error unused;
    plan->base->out_of_memory |= self->saving && !bl_vec_push(&self->since_save, took, &unused);
    return true;
}

static void wide_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    ((machine_wide *)plan)->saving = false;
    add(plan, job->shape.kind, slot->start, slot->end, 1);
    plan->below->type->release(plan->below, job, slot);
}

static size_t wide_improve(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    if (needs_of(plan, job->shape.kind).count == 0)
        return plan->below->type->improve(plan->below, job, slot, count);
    bl_time old_start = slot->start;
    wide_release(plan, job, slot);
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
    while (self->since_save.count > 0) {
        taking took = self->since_save.items[--self->since_save.count];
        add(plan, took.kind, took.start, took.end, 1);
    }
    plan->below->type->restore(plan->below);
}

static void wide_exclude(bl_plan *plan, uint32_t queue)
{
    plan->below->type->exclude(plan->below, queue);
}

static bool wide_can_hold(bl_plan *plan, const bl_request *job)
{
    const bl_machine *machine = ((machine_wide *)plan)->machine;
    bl_extra_list needs = needs_of(plan, job->shape.kind);
    for (size_t i = 0; i < needs.count; i++)
        if (needs.items[i].amount > bl_machine_resource(machine, needs.items[i].resource).total)
            return false;
    return plan->below->type->can_hold(plan->below, job);
}

static bl_obstacle wide_obstacle(bl_plan *plan, const bl_request *job)
{
    bl_extra_list needs = needs_of(plan, job->shape.kind);
    for (size_t i = 0; i < needs.count; i++)
        if (needs.items[i].amount > bl_profile_free_now(profile_of(plan, needs.items[i].resource)))
            return BL_LACKS + needs.items[i].resource;
    return plan->below->type->obstacle(plan->below, job);
}

static void wide_move_end(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end)
{
    add(plan, job->shape.kind, slot->end, end, -1);
    add(plan, job->shape.kind, end, slot->end, 1);
    plan->below->type->move_end(plan->below, job, slot, end);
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

bl_plan *bl_machine_wide_plan(bl_plan *base, const bl_kinds *kinds, bl_error *error)
{
    const bl_machine *machine = kinds->setup->machine;
    if (!base || machine->extras.count == 0)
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
