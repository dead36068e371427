#include "sim/plan/cluster/gains.h"

#include "sim/plan/cluster/banks.h"
#include "sim/plan/cluster/draft.h"
#include "sim/plan/cluster/unheld.h"

void bl_gains_note(bl_cluster *self, const bl_parcels *parcels, bl_time from, bl_time until)
{
    bl_draft_forget_refusal(self);
    if (until > self->draft.slot.start)
        self->draft.first_spared = 0;
    if (until > BL_MAX(from, self->plan.now))
        BL_EACH_PARCEL (parcel, *parcels)
            self->gains[self->gain_count++ & self->gain_mask] =
                (bl_node_gain){parcel->node, parcel->count, from, until};
}

/* Whether one of the gain's nodes could take a piece of the job, at a start that is no later than
 * the present one and that makes use of the gain. */
static bool could_help(const bl_cluster *self, const bl_node_gain *gain, const bl_request *job,
                       const bl_slot *slot, const bl_resources *least)
{
    const bl_kind *kind = bl_cluster_kind(self, job->shape.kind);
    bl_resources need = bl_cluster_need(&self->groups[self->nodes[gain->node].group], kind, least);
    bl_time from = BL_MAX(self->plan.now, gain->from - job->planned + 1),
            latest = BL_MIN(slot->start, gain->until - 1);
    BL_EACH_BANK (leader, self, gain->node, gain->count)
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
        const bl_node_gain *gain = &self->gains[placement->gains_seen & self->gain_mask];
        if (gain->from >= slot->end || (only_rises && gain->until < slot->start) ||
            !bl_kind_has_group(kind, self->nodes[gain->node].group))
            continue;
        /* On its own nodes the job may be in its own way, so their steps tell nothing. */
        if ((gain->until + job->planned > slot->start &&
             bl_parcels_meet(&placement->parcels, gain->node, gain->count)) ||
            could_help(self, gain, job, slot, &placement->least))
            return true;
    }
    return false;
}

/* Lists in `gained` the nodes that have gained anything at the draft's start. */
static bool list_gained(bl_cluster *self, const bl_placement *draft)
{
    bl_error unused;
    self->gained.count = 0;
    for (uint64_t i = draft->gains_seen; i < self->gain_count; i++) {
        const bl_node_gain *gain = &self->gains[i & self->gain_mask];
        if (gain->until > self->draft.slot.start &&
            bl_kind_has_group(bl_cluster_kind(self, draft->kind), self->nodes[gain->node].group) &&
            !bl_vec_push(&self->gained, ((bl_parcel){gain->node, gain->count, {0}}), &unused))
            return false;
    }
    bl_sort(self->gained.items, self->gained.count, sizeof(bl_parcel), bl_parcels_by_node);
    return true;
}

/* Adds as many of the nodes' cores to those found as are still `wanted`, and returns the rest. */
static int32_t take_cores(bl_cluster *self, int32_t node, int32_t count, int32_t each,
                          int32_t wanted)
{
    if (each <= 0 || count <= 0)
        return wanted;
    int32_t whole = count * each <= wanted ? count : wanted / each;
    if (whole > 0)
        bl_cluster_add_found(self, (bl_parcel){node, whole, {.cores = each}});
    wanted -= whole * each;
    if (whole == count || wanted == 0)
        return wanted;
    bl_cluster_add_found(self, (bl_parcel){node + whole, 1, {.cores = wanted}});
    return 0;
}

static bool is_first_with_cores(bl_cluster *self, const bl_request *job, bl_time start)
{
    const bl_profile *unheld = bl_unheld(self);
    return unheld && bl_profile_earliest(unheld, job->shape.cores, job->planned, 0, start) == start;
}

bool bl_gains_shift_draft(bl_cluster *self, const bl_request *job, const bl_slot *slot)
{
    const bl_placement *draft = &self->placements.items[slot->placement];
    int32_t wanted = job->shape.cores;
    if (slot->placement != self->draft.slot.placement || !self->draft.takes_all_cores ||
        !bl_cluster_takes_all_cores(self, job) ||
        self->gain_count - draft->gains_seen > (uint64_t)self->machine->nodes ||
        !is_first_with_cores(self, job, slot->start) || !list_gained(self, draft))
        return false;
    const bl_parcel *had = draft->parcels.items, *gained = self->gained.items,
                    *end_of_gained = gained + self->gained.count;
    self->found.count = 0;
    for (int32_t node = 0, end; wanted > 0; node = end) {
        while (had->node + had->count <= node)
            had++;
        while (gained < end_of_gained && gained->node + gained->count <= node)
            gained++;
        int32_t next_gained = gained < end_of_gained ? gained->node : INT32_MAX, each;
        node = BL_MAX(node, BL_MIN(had->node, next_gained));
        if (node < next_gained) {
            end = BL_MIN(had->node + had->count, next_gained);
            each = had->amount.cores;
        } else {
            int32_t leader = bl_bank_leader(self, node);
            end = BL_MIN(gained->node + gained->count, leader + self->nodes[leader].led);
            each = bl_steps_least(&self->steps[leader], slot->start, slot->end).cores;
        }
        wanted = take_cores(self, node, end - node, each, wanted);
    }
    return true;
}
