/* The cluster's bookkeeping: who holds what, and when. */
#include <string.h>

#include "base/assert.h"
#include "sim/plan/cluster/banks.h"
#include "sim/plan/cluster/build.h"
#include "sim/plan/cluster/draft.h"
#include "sim/plan/cluster/gains.h"
#include "sim/plan/cluster/obstacle.h"
#include "sim/plan/cluster/pairing.h"
#include "sim/plan/cluster/search.h"
#include "sim/plan/cluster/unheld.h"

static void change_extras(bl_cluster *self, const bl_placement *placement, bl_extra extra,
                          bl_time start, bl_time end, int sign)
{
    BL_EACH_NODE (node, parcel, placement->parcels)
        self->plan.out_of_memory |=
            !bl_steps_add(bl_cluster_extra_steps(self, extra.resource, node), self->plan.now, start,
                          end, &(bl_resources){.cores = extra.amount}, sign);
}

static void change_nodes(bl_cluster *self, const bl_placement *placement, bl_time start,
                         bl_time end, int sign)
{
    BL_EACH_PARCEL (parcel, placement->parcels) {
        bl_parcel held = bl_cluster_held(self, placement, *parcel);
        bl_banks_change(self, &held, start, end, sign);
    }
    const bl_kind *kind = bl_cluster_kind(self, placement->kind);
    for (size_t e = 0; e < kind->on_nodes.count; e++)
        change_extras(self, placement, kind->on_nodes.items[e], start, end, sign);
    bl_unheld_add(self, start, end, sign * placement->cores);
}

static void enter_draft(bl_cluster *self)
{
    bl_slot draft = self->draft.slot;
    self->draft.slot.placement = 0;
    if (draft.placement)
        change_nodes(self, &self->placements.items[draft.placement], draft.start, draft.end, -1);
}

static bl_time search(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    if (terms->latest > plan->now || terms->pinned)
        enter_draft((bl_cluster *)plan);
    return bl_cluster_search((bl_cluster *)plan, job, terms);
}

static int32_t cores_held(const bl_cluster *self, const bl_placement *placement)
{
    int32_t cores = 0;
    BL_EACH_PARCEL (parcel, placement->parcels)
        cores += parcel->count * bl_cluster_held(self, placement, *parcel).amount.cores;
    return cores;
}

static bool may_stay_a_draft(const bl_cluster *self, const bl_request *job,
                             const bl_placement *placement, const bl_slot *slot)
{
    return self->future_placements == 0 && slot->start > self->plan.now &&
           bl_draft_pays(self, job, placement) && !self->pairing && !self->saving &&
           bl_cluster_kind(self, placement->kind)->on_nodes.count == 0;
}

/* A placement that holds the parcels just found, or 0 for want of memory. */
static uint32_t keep_found(bl_cluster *self)
{
    bl_error unused;
    if (!self->unused_placement) {
        if (!bl_vec_push(&self->placements, (bl_placement){0}, &unused))
            return 0;
        self->unused_placement = (uint32_t)self->placements.count - 1;
    }
    uint32_t handle = self->unused_placement;
    if (!bl_parcels_append(&self->placements.items[handle].parcels, &self->found, &unused))
        return 0;
    self->unused_placement = self->placements.items[handle].next_unused;
    return handle;
}

/* Takes the parcels just found over the slot. */
static bool take_found(bl_cluster *self, const bl_request *job, bool whole_nodes, bl_slot *slot)
{
    slot->placement = keep_found(self);
    if (!slot->placement) {
        self->plan.out_of_memory = true;
        slot->start = BL_NEVER;
        return false;
    }
    bl_placement *placement = &self->placements.items[slot->placement];
    placement->kind = job->shape.kind;
    placement->exclusive = whole_nodes || bl_cluster_kind(self, job->shape.kind)->exclusive;
    placement->start = slot->start;
    placement->end = slot->end;
    placement->gains_seen = self->gain_count;
    placement->least = self->found_least;
    placement->cores = cores_held(self, placement);
    placement->cores_now = slot->start == self->plan.now && !whole_nodes ? placement->cores : 0;
    if (whole_nodes)
        bl_unheld_overbook(self, slot->end);
    if (!whole_nodes && may_stay_a_draft(self, job, placement, slot)) {
        bl_draft_open(self, job, slot);
    } else {
        change_nodes(self, placement, slot->start, slot->end, -1);
    }
    self->free_cores -= placement->cores_now;
    self->future_placements += !placement->cores_now;
    if (self->pairing)
        bl_pairing_add(self, job, slot);
    bl_error unused;
    self->plan.out_of_memory |= self->saving && !bl_vec_push(&self->since_save, *slot, &unused);
    return true;
}

/* A selector is a heuristic, so with more to choose from it may yet miss what the job has just
 * given back. */
static bl_time take_back(bl_cluster *self, const bl_request *job, const bl_terms *terms)
{
    bl_time start = self->given_up.start;
    if (!bl_cluster_kind(self, job->shape.kind)->selects || self->given_up.parcels.count == 0 ||
        self->given_up.order != job->order || self->given_up.kind != job->shape.kind ||
        terms->pinned || start < BL_MAX(terms->from, self->plan.now) || start > terms->latest)
        return BL_NEVER;
    return search(&self->plan, job, &(bl_terms){start, start, .pinned = &self->given_up.parcels});
}

static bl_time cluster_earliest(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    bl_time start = search(plan, job, terms);
    return start == BL_NEVER ? take_back((bl_cluster *)plan, job, terms) : start;
}

static bool cluster_reserve(bl_plan *plan, const bl_request *job, const bl_terms *terms,
                            bl_slot *slot)
{
    bl_time start = cluster_earliest(plan, job, terms);
    *slot = bl_terms_slot(terms, job, start);
    return start != BL_NEVER && take_found((bl_cluster *)plan, job, terms->resolution > 0, slot);
}

static void cluster_exclude(bl_plan *plan, uint32_t number)
{
    bl_cluster *self = (bl_cluster *)plan;
    bl_draft_forget_refusal(self);
    const bl_queue *queue = number == BL_ANY_QUEUE ? NULL : &self->kinds->setup->queues[number];
    if (queue && queue->groups.count > 0) {
        for (size_t i = 0; i < queue->groups.count; i++)
            self->groups[queue->groups.items[i]].excluded = true;
        return;
    }
    for (size_t g = 0; g < self->machine->groups.count; g++)
        self->groups[g].excluded = queue != NULL;
}

static void give_back(bl_cluster *self, const bl_slot *slot)
{
    BL_ASSERT(slot->placement > 0 && slot->placement < self->placements.count);
    bl_placement *placement = &self->placements.items[slot->placement];
    BL_ASSERT(placement->parcels.count > 0); /* or it has been given back already */
    if (slot->placement == self->draft.slot.placement)
        self->draft.slot.placement = 0;
    else
        change_nodes(self, placement, slot->start, slot->end, 1);
    bl_gains_note(self, &placement->parcels, slot->start, slot->end);
    self->free_cores += placement->cores_now;
    BL_ASSERT(self->free_cores <= self->machine->cores);
    self->future_placements -= !placement->cores_now;
    if (self->future_placements == 0)
        self->overbooked_until = 0;
    if (self->pairing)
        bl_pairing_set_end(self, slot, slot->start);
    placement->parcels.count = 0;
    placement->next_unused = self->unused_placement;
    self->unused_placement = slot->placement;
}

static void remember(bl_cluster *self, const bl_request *job, const bl_slot *slot)
{
    bl_error unused;
    self->given_up.order = job->order;
    self->given_up.kind = job->shape.kind;
    self->given_up.start = slot->start;
    self->given_up.parcels.count = 0;
    self->plan.out_of_memory |= !bl_parcels_append(
        &self->given_up.parcels, &self->placements.items[slot->placement].parcels, &unused);
}

static void cluster_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    bl_cluster *self = (bl_cluster *)plan;
    self->saving = false;
    if (slot->start >= plan->now && bl_cluster_kind(self, job->shape.kind)->selects)
        remember(self, job, slot);
    give_back(self, slot);
}

static size_t cluster_improve(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    bl_cluster *self = (bl_cluster *)plan;
    if (!bl_gains_concern(self, job, slot))
        return count;
    if (bl_gains_shift_draft(self, job, slot)) {
        cluster_release(plan, job, slot);
        self->found_least = (bl_resources){.cores = 1};
        take_found(self, job, false, slot);
        return count;
    }
    remember(self, job, slot);
    const bl_parcels *had = &self->given_up.parcels;
    bl_slot old = *slot;
    uint64_t gain_count = self->gain_count;
    cluster_release(plan, job, slot);
    if (!cluster_reserve(plan, job, &(bl_terms){.latest = old.start}, slot))
        cluster_reserve(plan, job, &(bl_terms){.latest = BL_NEVER}, slot);
    /* If it has taken back just what it gave, nobody has gained. */
    if (slot->start == old.start && slot->end == old.end && had->count == self->found.count &&
        memcmp(had->items, self->found.items, had->count * sizeof(bl_parcel)) == 0)
        self->gain_count = self->placements.items[slot->placement].gains_seen = gain_count;
    return count;
}

static void cluster_save(bl_plan *plan)
{
    ((bl_cluster *)plan)->saving = true;
    ((bl_cluster *)plan)->since_save.count = 0;
}

static void cluster_restore(bl_plan *plan)
{
    bl_cluster *self = (bl_cluster *)plan;
    while (self->since_save.count > 0)
        give_back(self, &self->since_save.items[--self->since_save.count]);
}

static int32_t cluster_free_cores(const bl_plan *plan)
{
    return ((const bl_cluster *)plan)->free_cores;
}

static bl_room cluster_room(const bl_plan *plan)
{
    return (bl_room){cluster_free_cores(plan), BL_NEVER, cluster_free_cores(plan)};
}

static void cluster_advance(bl_plan *plan, bl_time now)
{
    bl_cluster *self = (bl_cluster *)plan;
    if (self->draft.slot.start <= now)
        enter_draft(self);
    bl_draft_forget_refusal(self);
    plan->now = now;
}

static void cluster_move_end(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end)
{
    (void)job;
    bl_cluster *self = (bl_cluster *)plan;
    bl_placement *placement = &self->placements.items[slot->placement];
    enter_draft(self);
    if (end > slot->end && self->future_placements > 0)
        bl_unheld_overbook(self, end);
    change_nodes(self, placement, BL_MIN(slot->end, end), BL_MAX(slot->end, end),
                 end > slot->end ? -1 : 1);
    bl_gains_note(self, &placement->parcels, end, slot->end);
    if (self->pairing)
        bl_pairing_set_end(self, slot, end);
    placement->end = slot->end = end;
}

static void reserve_for_others(bl_cluster *self, const bl_outage *outage)
{
    bl_error unused;
    bl_banks_keep_apart(self, outage->first);
    bl_banks_keep_apart(self, outage->first + outage->count);
    for (int32_t node = outage->first; node < outage->first + outage->count; node++)
        self->plan.out_of_memory |=
            !bl_vec_push(&self->nodes[node].reserved_for_others, outage, &unused);
}

static void cluster_close(bl_plan *plan, const bl_outage *outage)
{
    bl_cluster *self = (bl_cluster *)plan;
    self->closed_until = BL_MAX(self->closed_until, outage->end);
    if (bl_outage_is_reservation(outage)) {
        reserve_for_others(self, outage);
        return;
    }
    for (int32_t node = outage->first, end = node + outage->count; node < end;) {
        const bl_cluster_group *group = &self->groups[self->nodes[node].group];
        bl_parcel closed = {node,
                            BL_MIN(end, group->first + (int32_t)group->tree.count) - node,
                            {.cores = group->capacity.cores}};
        bl_banks_change(self, &closed, outage->start, outage->end, -1);
        node += closed.count;
    }
}

static const bl_parcels *cluster_parcels(const bl_plan *plan, const bl_slot *slot)
{
    return &((const bl_cluster *)plan)->placements.items[slot->placement].parcels;
}

static const bl_parcels *cluster_found(const bl_plan *plan)
{
    return &((const bl_cluster *)plan)->found;
}

static const bl_plan_type cluster_type = {
    .free_cores = cluster_free_cores,
    .room = cluster_room,
    .earliest = cluster_earliest,
    .reserve = cluster_reserve,
    .release = cluster_release,
    .improve = cluster_improve,
    .save = cluster_save,
    .restore = cluster_restore,
    .exclude = cluster_exclude,
    .can_hold = bl_cluster_can_hold,
    .obstacle = bl_cluster_obstacle,
    .advance = cluster_advance,
    .move_end = cluster_move_end,
    .close = cluster_close,
    .parcels = cluster_parcels,
    .found = cluster_found,
    .destroy = bl_cluster_destroy,
};

bl_plan *bl_cluster_plan(const bl_kinds *kinds, bl_error *error)
{
    const bl_machine *machine = kinds->setup->machine;
    bl_cluster *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (bl_cluster){.plan = {.type = &cluster_type, .base = &self->plan},
                         .machine = machine,
                         .kinds = kinds,
                         .free_cores = machine->cores};
    if (machine->sharing == BL_PAIRED)
        self->pairing = kinds->setup->interference;
    if (bl_cluster_build(self, error))
        return &self->plan;
    bl_cluster_destroy(&self->plan);
    return NULL;
}
