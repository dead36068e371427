#include "app/questions/tune/findings.h"

#include <math.h>

static const bl_candidate *find_present(const bl_search *search)
{
    const bl_candidate *each = search->found.items;
    while (bl_point_changes(&each->point) > 0)
        each++;
    return each;
}

static bool nothing_matters(const bl_findings *self)
{
    const bl_candidates *found = &self->search->found;
    const bl_target *objective = &self->replayer->goal->objective;
    for (const bl_candidate *each = found->items; each < found->items + found->count; each++)
        if (!each->failed &&
            !bl_is_negligible(objective, each->whole, self->contenders[BL_ROLE_PRESENT].whole))
            return false;
    return found->count > 1;
}

/* Blocks that are all the same leave no interval. They hold nothing out if they show the very
 * figure that chose the winner, as a peak or a price does. */
static bool is_held_out(const bl_findings *self, bl_role role)
{
    double held_out = self->looks[role].held_out.value;
    return self->replayer->blocks.count > 1 && !isnan(held_out) &&
           (!isnan(self->gains[role].low) || self->gains[role].fraction == 0);
}

static void measure_gains(bl_findings *self)
{
    bool less_is_better = self->replayer->goal->objective.is_upper;
    bl_jackknife before = bl_empty_jackknife(), after = before;
    before.value = self->contenders[BL_ROLE_PRESENT].whole;
    for (bl_role role = 0; role < self->contender_count; role++) {
        self->gains[role] = bl_gain_of(&self->looks[BL_ROLE_PRESENT].held_out,
                                       &self->looks[role].held_out, less_is_better);
        after.value = self->contenders[role].whole;
        if (!is_held_out(self, role))
            self->gains[role] = bl_gain_of(&before, &after, less_is_better);
    }
}

static bl_reason find_reason(const bl_findings *self)
{
    const bl_candidate *present = &self->contenders[BL_ROLE_PRESENT],
                       *best = &self->contenders[BL_ROLE_BEST];
    const bl_target *objective = &self->replayer->goal->objective;
    bl_gain gain = self->gains[BL_ROLE_BEST];
    if (best->excess > 0)
        return BL_OUT_OF_REACH;
    if (present->excess > 0)
        return BL_MEETS_TARGETS;
    if (nothing_matters(self))
        return BL_NOTHING_MATTERS;
    if (bl_point_changes(&best->point) == 0)
        return BL_ALREADY_BEST;
    if (gain.low <= 0 || gain.fraction <= 0)
        return BL_WITHIN_NOISE;
    if (isnan(gain.low))
        return bl_is_negligible(objective, present->whole, best->whole) ? BL_TOO_SMALL
                                                                        : BL_UNCONFIRMED;
    return bl_is_negligible(objective, self->looks[BL_ROLE_PRESENT].held_out.value,
                            self->looks[BL_ROLE_BEST].held_out.value)
               ? BL_TOO_SMALL
               : BL_GAINS;
}

bool bl_findings_init(bl_findings *self, const bl_search *search, bl_replayer *replayer,
                      bl_error *error)
{
    const bl_candidate *present = find_present(search), *winner = search->found.items;
    bool is_by_chance =
        !search->is_exhaustive && bl_better_first(search->at_random.items, winner) < 0;
    winner = is_by_chance ? search->at_random.items : winner;
    *self = (bl_findings){
        search, replayer, .ablation.kept = *winner, .was_found_at_random = is_by_chance,
        .contender_count = search->is_exhaustive ? BL_ROLE_RANDOM : BL_ROLE_COUNT};
    if ((winner->excess == 0 && !bl_ablate(&self->ablation, replayer, present, winner, error)) ||
        !bl_try_orders(&self->orders, replayer, error))
        return false;
    self->contenders[BL_ROLE_PRESENT] = *present;
    self->contenders[BL_ROLE_BEST] = self->ablation.kept;
    self->contenders[BL_ROLE_ORDER] = self->orders.candidates[0];
    if (!search->is_exhaustive)
        self->contenders[BL_ROLE_RANDOM] = search->at_random.items[0];
    if (!bl_look_closely(replayer, self->contenders, self->contender_count, self->looks, error))
        return false;
    measure_gains(self);
    self->reason = find_reason(self);
    if (self->reason != BL_OUT_OF_REACH)
        self->answer =
            &self->contenders[self->reason < BL_WITHIN_NOISE ? BL_ROLE_BEST : BL_ROLE_PRESENT];
    return true;
}
