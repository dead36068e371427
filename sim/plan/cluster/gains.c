#include "sim/plan/cluster/gains.h"

#include "sim/plan/cluster/runs.h"
#include "sim/plan/cluster/search.h"

void bl_gains_note(bl_cluster *self, const bl_parcels *parcels, bl_time from, bl_time until)
{
    if (until > BL_MAX(from, self->plan.now))
        BL_EACH_PARCEL (parcel, *parcels)
            self->gains[self->gain_count++ & self->gain_mask] =
                (bl_gain){parcel->node, parcel->count, from, until};
}

static bool may_use(const bl_kind *kind, uint32_t group)
{
    for (size_t i = 0; i < kind->groups.count; i++)
        if (kind->groups.items[i] == group)
            return true;
    return false;
}

/* Whether one of the gain's nodes could take a piece of the job, at a start that is no later than
 * the present one and that makes use of the gain. */
static bool could_help(const bl_cluster *self, const bl_gain *gain, const bl_request *job,
                       const bl_slot *slot, const bl_resources *least)
{
    const bl_kind *kind = bl_cluster_kind(self, job->shape.kind);
    bl_resources need = bl_cluster_need(&self->groups[self->nodes[gain->node].group], kind, least);
    bl_time from = BL_MAX(self->plan.now, gain->from - job->planned + 1),
            latest = BL_MIN(slot->start, gain->until - 1);
    BL_EACH_RUN (leader, self, gain->node, gain->count)
        if (bl_steps_earliest(&self->steps[leader], &need, from, latest, job->planned) != BL_NEVER)
            return true;
    return false;
}

/* After more gains than there are nodes, a search is no dearer than looking through them. */
bool bl_gains_concern(bl_cluster *self, const bl_request *job, const bl_slot *slot)
{
    bl_placement *placement = &self->placements.items[slot->placement];
    if (self->gain_count - placement->gains_seen > (uint64_t)self->machine->nodes)
        return true;
    /* If this is the only reservation and no outage is to come, what is free only rises with time.
     * The job did not fit in the last instant before its start, so a gain that is over by then
     * cannot make it fit there, nor at any earlier time. */
    bool only_rises = self->future_placements == 1 && !placement->cores_now &&
                      self->closed_until <= self->plan.now;
    const bl_kind *kind = bl_cluster_kind(self, placement->kind);
    for (; placement->gains_seen < self->gain_count; placement->gains_seen++) {
        const bl_gain *gain = &self->gains[placement->gains_seen & self->gain_mask];
        if (gain->from >= slot->end || (only_rises && gain->until < slot->start) ||
            !may_use(kind, self->nodes[gain->node].group))
            continue;
        /* On its own nodes the job may be in its own way, so their steps tell nothing. */
        if ((gain->until + job->planned > slot->start &&
             bl_parcels_meet(&placement->parcels, gain->node, gain->count)) ||
            could_help(self, gain, job, slot, &placement->least))
            return true;
    }
    return false;
}
