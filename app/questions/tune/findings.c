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

static bl_gain gain_of(const bl_findings *self, bl_role role, bool is_held_out)
{
    bl_jackknife before = bl_empty_jackknife(), after = before;
    before.value = self->contenders[BL_ROLE_PRESENT].whole;
    after.value = self->contenders[role].whole;
    if (is_held_out) {
        before = self->looks[BL_ROLE_PRESENT].held_out;
        after = self->looks[role].held_out;
    }
    const bl_target *objective = &self->replayer->goal->objective;
    return bl_gain_within(bl_gain_of(&before, &after, objective->is_upper), before.value,
                          bl_usual_range(objective->metric), objective->is_upper);
}

/* Blocks hold nothing out if they show the very figure that chose the winner, as a peak or a price
 * does. They then leave no interval, but nor does a change that makes no difference to them. */
static bool holds_out(const bl_findings *self)
{
    const double rounding = 1e-9;
    bool differs = false;
    for (bl_role role = BL_ROLE_PRESENT; role <= BL_ROLE_BEST; role++) {
        double whole = self->contenders[role].whole;
        differs |= fabs(self->looks[role].held_out.value - whole) > rounding * fabs(whole);
    }
    bl_gain gain = gain_of(self, BL_ROLE_BEST, true);
    return self->replayer->blocks.count > 1 &&
           (!isnan(gain.low) || (gain.fraction == 0 && differs));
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
    self->is_held_out = holds_out(self);
    for (bl_role role = 0; role < self->contender_count; role++)
        self->gains[role] = gain_of(self, role, self->is_held_out);
    self->reason = find_reason(self);
    if (self->reason != BL_OUT_OF_REACH)
        self->answer = &self->contenders[bl_advises_change(self) ? BL_ROLE_BEST : BL_ROLE_PRESENT];
    return true;
}
