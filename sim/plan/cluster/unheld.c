#include "sim/plan/cluster/unheld.h"

void bl_unheld_add(bl_cluster *self, bl_time start, bl_time end, int32_t cores)
{
    if (self->unheld_lease == 0 || --self->unheld_lease == 0)
        return;
    bl_profile_advance(&self->unheld, self->plan.now);
    self->plan.out_of_memory |= !bl_profile_add(&self->unheld, start, end, cores);
}

static bool rebuild(bl_cluster *self)
{
    bl_profile_writer writer = bl_profile_begin(&self->unheld, 1);
    if (!writer.times)
        return false;
    bl_profile_append(&writer, self->plan.now, self->machine->cores);
    bl_profile_finish(&self->unheld, writer.count);
    for (size_t i = 1; i < self->placements.count; i++) {
        const bl_placement *placement = &self->placements.items[i];
        if (placement->parcels.count > 0 && i != self->draft.slot.placement &&
            !bl_profile_add(&self->unheld, placement->start, placement->end, -placement->cores))
            return false;
    }
    return true;
}

/* The lease is for as many changes as a rebuilding takes, so lapses at most double the work. */
const bl_profile *bl_unheld(bl_cluster *self)
{
    if (self->overbooked_until > self->plan.now)
        return NULL;
    self->plan.out_of_memory |= self->unheld_lease == 0 && !rebuild(self);
    self->unheld_lease = self->placements.count;
    bl_profile_advance(&self->unheld, self->plan.now);
    return &self->unheld;
}
