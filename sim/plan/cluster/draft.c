#include "sim/plan/cluster/draft.h"

#include "sim/plan/cluster/unheld.h"

void bl_draft_open(bl_cluster *self, const bl_request *job, const bl_slot *slot)
{
    const bl_parcels *parcels = &self->placements.items[slot->placement].parcels;
    const bl_parcel *last = &parcels->items[parcels->count - 1];
    bool takes_all_cores = bl_cluster_takes_all_cores(self, job);
    self->draft =
        (bl_slot_draft){.slot = *slot,
                        .takes_all_cores = takes_all_cores,
                        .first_spared = takes_all_cores ? last->node + last->count - 1 : 0};
}

void bl_draft_note_refusal(bl_cluster *self, const bl_request *job, int32_t cores_found)
{
    if (!bl_draft_is_before(self, self->plan.now + job->planned) || self->future_placements > 1 ||
        !bl_cluster_takes_all_cores(self, job))
        return;
    self->draft.refused_kind = job->shape.kind;
    self->draft.refused_cores = cores_found + 1;
}

bool bl_draft_refuses(bl_cluster *self, const bl_request *job)
{
    const bl_slot_draft *draft = &self->draft;
    if (!bl_draft_is_before(self, self->plan.now + job->planned))
        return false;
    if (draft->refused_cores > 0 && job->shape.cores >= draft->refused_cores &&
        job->shape.kind == draft->refused_kind)
        return true;
    const bl_profile *unheld = bl_unheld(self);
    bl_time until;
    return unheld && bl_profile_free_at(unheld, draft->slot.start, &until) <
                         self->placements.items[draft->slot.placement].cores + job->shape.cores;
}

void bl_draft_narrow(const bl_cluster *self, size_t *next, int32_t leader, bl_time end,
                     bl_parcel *free)
{
    const bl_placement *draft = &self->placements.items[self->draft.slot.placement];
    const bl_parcel *parcels = draft->parcels.items;
    for (size_t leap = draft->parcels.count - *next; leap > 0; leap /= 2)
        while (*next + leap <= draft->parcels.count &&
               parcels[*next + leap - 1].node + parcels[*next + leap - 1].count <= free->node)
            *next += leap;
    if (*next == draft->parcels.count)
        return;
    bl_parcel held = bl_cluster_held(self, draft, parcels[*next]);
    if (held.node > free->node) {
        free->count = BL_MIN(free->count, held.node - free->node);
        return;
    }
    free->count = BL_MIN(free->count, held.node + held.count - free->node);
    bl_resources then = bl_steps_least(&self->steps[leader], self->draft.slot.start,
                                       BL_MIN(end, self->draft.slot.end));
    free->amount = bl_resources_least(
        free->amount, (bl_resources){then.cores - held.amount.cores, then.gpus - held.amount.gpus,
                                     then.memory - held.amount.memory});
}
