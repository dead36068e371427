#include "policies/slurm/nodes/choice.h"

#include <string.h>

#include "policies/slurm/preemption.h"

void bl_nodes_put_groups(const bl_nodes *self, const uint32_t *groups, size_t count, bl_bits *set,
                         bool is_in)
{
    for (size_t i = 0; i < count; i++) {
        const bl_node_group *group = &self->slurm->site.machine->groups.items[groups[i]];
        bl_bits_put_range(set, group->first, group->count, is_in);
    }
}

/* Backfill narrows a job's nodes by their memory, but not by their GRES. The job cannot be given
 * the wrong ones, yet the ends of the jobs on them count in its start estimate. */
static void want_as_backfill_does(bl_nodes *self)
{
    const bl_kind *kind = self->fitting.kind;
    const bl_resources *least = &self->fitting.layout.least;
    bl_nodes_put_groups(self, kind->unequipped.items, kind->unequipped.count, self->wanted, true);
    const bl_machine *machine = self->slurm->site.machine;
    for (uint32_t g = 0; machine->groups.count > 1 && g < machine->groups.count; g++) {
        const bl_resources *each = &machine->groups.items[g].each;
        if (each->memory > 0 && each->memory < least->memory)
            bl_nodes_put_groups(self, &g, 1, self->wanted, false);
    }
}

bl_time bl_nodes_want_own_nodes(bl_nodes *self, bl_time from)
{
    const bl_kind *kind = self->fitting.kind;
    memset(self->wanted, 0, self->words * sizeof(bl_bits));
    bl_nodes_put_groups(self, kind->groups.items, kind->groups.count, self->wanted, true);
    if (self->is_planning)
        want_as_backfill_does(self);
    for (size_t i = 0; i < kind->named_nodes.count; i++)
        if (!kind->named_nodes.items[i].is_required)
            bl_bits_put(self->wanted, kind->named_nodes.items[i].node, false);
    if (kind->barred_from < kind->barred_until)
        bl_bits_put_range(self->wanted, kind->barred_from, kind->barred_until - kind->barred_from,
                          false);
    if (!self->fitting.entry->has_reservation)
        return from;
    from = bl_calendar_opening(&self->calendar, kind, from, self->allowed);
    bl_bits_intersect(self->wanted, self->wanted, self->allowed, self->words);
    return from;
}

bool bl_nodes_would_outlast_magnet(const bl_nodes *self, const bl_slurm_try *attempt)
{
    return attempt->entry->is_drawn && attempt->entry->has_reservation &&
           self->slurm->rules.version >= 2605 &&
           bl_calendar_closing(&self->calendar, self->fitting.kind) <
               self->slurm->now + attempt->duration;
}

void bl_nodes_keep_off_other_users(bl_nodes *self, const bl_request *job, bl_bits *nodes)
{
    const bl_residents *residents = &self->slurm->residents;
    const bl_kind *kind = self->fitting.kind;
    bool insists = kind->wishes->flags & BL_WISH_OWN_USER || kind->rules->one_user_per_node;
    for (size_t i = 0; (insists || residents->owners > 0) && i < residents->all.count; i++) {
        const bl_resident *other = residents->all.items[i];
        if (other->job && other->job->user != job->user &&
            (insists || other->keeps_out_other_users))
            for (size_t p = 0; p < other->parcel_count; p++)
                bl_bits_put_range(nodes, other->parcels[p].node, other->parcels[p].count, false);
    }
}

/* A killed job gives back its first node last, since its script runs there. Slurm tries the
 * preemptor again as soon as one victim is wholly gone, when the others still have theirs. Which
 * victim that is depends on a race; we take the one on the lowest node. */
static void note_slow_nodes(bl_nodes *self, const bl_request *preemptor)
{
    const bl_resident_list *victims = &self->slurm->victims;
    memset(self->slow, 0, self->words * sizeof(bl_bits));
    for (size_t i = 0; i < victims->count; i++)
        bl_bits_put(self->slow, victims->items[i]->parcels[0].node, true);
    bl_bits_put(self->slow, bl_bits_find(self->slow, 0, self->slurm->site.machine->nodes, true),
                false);
    self->preemptor = preemptor;
    self->preempted_at = self->slurm->now;
}

bool bl_nodes_fits_before_all_victims_are_gone(bl_nodes *self, const bl_request *job)
{
    if (job != self->preemptor || self->slurm->now > self->preempted_at)
        return false;
    self->preemptor = NULL;
    for (size_t word = 0; word < self->words; word++)
        self->slow[word] = self->allowed[word] & ~self->slow[word];
    return bl_fits(&self->fitting, self->slow);
}

/* No job is stopped for one that the cap would still keep from starting. */
static bool has_power_without_victims(const bl_nodes *self, const bl_slurm_try *attempt)
{
    const bl_slurm *slurm = self->slurm;
    for (size_t i = 0; i < slurm->victims.count; i++)
        bl_view_count_power_of(slurm->view, slurm->victims.items[i]->job, -1);
    bool has_power = bl_slurm_power_from(slurm, attempt) == slurm->now;
    for (size_t i = 0; i < slurm->victims.count; i++)
        bl_view_count_power_of(slurm->view, slurm->victims.items[i]->job, 1);
    return has_power;
}

bl_verdict bl_nodes_start_by_preempting(bl_nodes *self, const bl_slurm_try *attempt)
{
    const bl_parcels *chosen = &self->fitting.selector.chosen;
    if (!bl_fits_by_preempting(&self->fitting, self->allowed))
        return BL_PASSED_OVER;
    if (bl_slurm_forbids(self->slurm, attempt, chosen))
        return BL_FORBIDDEN;
    if (self->slurm->site.power_cap && !has_power_without_victims(self, attempt))
        return BL_NEEDS_POWER;
    note_slow_nodes(self, attempt->job);
    return bl_slurm_preempt(self->slurm, attempt->entry)
               ? bl_slurm_start(self->slurm, attempt, chosen)
               : BL_MUST_WAIT;
}
