#include "sim/plan/cluster/draft.h"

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
