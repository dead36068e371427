#include "app/questions/tune/verdict.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bl_label show(const bl_target *target, double value)
{
    return bl_unit_formatter(target->entry->unit)(value);
}

static void name_metric(FILE *out, const bl_target *target)
{
    fprintf(out, "the %s", bl_target_title(target).text);
}

/* A gain in a percentage is given in points, since "6% better" could also mean from 50% to 56%. */
static bl_label show_gain(const bl_findings *self, bl_gain of, double gain)
{
    const char *way = gain < 0 ? "worse" : "better";
    if (self->replayer->goal->objective.entry->unit == BL_UNIT_FRACTION)
        return bl_labelf("%.1f points %s", 100 * fabs(gain) * of.scale, way);
    return bl_labelf("%.*f%% %s", fabs(gain) < 0.1 || (gain > 0.99 && gain < 1), 100 * fabs(gain),
                     way);
}

/* Of the best against the present. */
static void state_gain(FILE *out, const bl_findings *self)
{
    const bl_target *objective = &self->replayer->goal->objective;
    bl_gain gain = self->gains[BL_ROLE_BEST];
    bool is_held_out = self->is_held_out;
    double before = is_held_out ? self->looks[BL_ROLE_PRESENT].held_out.value
                                : self->contenders[BL_ROLE_PRESENT].whole,
           after = is_held_out ? self->looks[BL_ROLE_BEST].held_out.value
                               : self->contenders[BL_ROLE_BEST].whole;
    fputs(is_held_out ? " On held-out time, " : " On the whole log, ", out);
    name_metric(out, objective);
    fprintf(out, "%s goes from %s to %s",
            is_held_out && bl_is_mean_of_blocks(objective) ? " of an average block" : "",
            show(objective, before).text, show(objective, after).text);
    if (gain.fraction != 0 && isfinite(gain.fraction))
        fprintf(out, ", which is %s", show_gain(self, gain, gain.fraction).text);
    if (!isnan(gain.low))
        fprintf(out, " (95%% interval: %s to %s)", show_gain(self, gain, gain.low).text,
                show_gain(self, gain, gain.high).text);
    fputc('.', out);
}

static void state_misses(FILE *out, const bl_goal *goal, const bl_candidate *candidate)
{
    const char *before = " ";
    for (size_t t = 0; t < goal->target_count; t++) {
        const bl_target *target = &goal->targets[t];
        if (bl_target_is_met(target, candidate->values[t]))
            continue;
        fputs(before, out);
        name_metric(out, target);
        fprintf(out, " is %s, against a target of %s", show(target, candidate->values[t]).text,
                show(target, target->limit).text);
        before = ", and ";
    }
    if (bl_goal_overdraft(goal, candidate) > 0) {
        fprintf(out, "%sit rejects, kills or loses more jobs than now", before);
    } else if (*before == ' ') {
        fputs(before, out);
        name_metric(out, &goal->objective);
        fputs(" has no value", out);
    }
    fputc('.', out);
}

static double metric_of(const bl_findings *self, bl_role role, bl_metric_id metric)
{
    return bl_metric_value(cJSON_GetArrayItem(bl_json_at(self->looks[role].result, "runs"), 0),
                           metric);
}

static void state_move(FILE *out, const bl_findings *self, const char *subject, bl_metric_id metric)
{
    bl_formatter *format = bl_unit_formatter(bl_metrics[metric].unit);
    double before = metric_of(self, BL_ROLE_PRESENT, metric),
           after = metric_of(self, BL_ROLE_BEST, metric);
    if (strcmp(format(before).text, format(after).text) != 0)
        fprintf(out, " %s from %s to %s.", subject, format(before).text, format(after).text);
}

static void state_price(FILE *out, const bl_findings *self)
{
    double cost = self->contenders[BL_ROLE_BEST].cost;
    if (cost > 0)
        fprintf(out, " It costs %s.", bl_human_count(cost).text);
    state_move(out, self, "The longest wait goes", BL_METRIC_WAIT_MAX);
    state_move(out, self, "The number of killed jobs goes", BL_METRIC_KILLED);
    state_move(out, self, "The number of jobs withdrawn before they start goes",
               BL_METRIC_CANCELLED);
    state_move(out, self, "Waits are not those of the same jobs, as the number rejected goes",
               BL_METRIC_REJECTED);
}

/* A target is met on the log that was searched, and a winner tends to meet it only just. */
static void state_margin(FILE *out, const bl_findings *self)
{
    const double close = 0.1;
    const bl_goal *goal = self->replayer->goal;
    for (size_t t = 0; t < goal->target_count; t++) {
        const bl_target *target = &goal->targets[t];
        if (!bl_is_cost(target) &&
            fabs(self->answer->values[t] - target->limit) < close * fabs(target->limit)) {
            fprintf(out,
                    " The target (%s) holds on this log by less than a tenth, so it may not "
                    "hold on the next.",
                    bl_target_words(target).text);
            return;
        }
    }
}

static void state_change(FILE *out, const bl_findings *self)
{
    const bl_goal *goal = self->replayer->goal;
    size_t changes = bl_point_changes(&self->answer->point);
    bool is_sure = self->reason != BL_UNCONFIRMED;
    if (self->answer->cost > self->contenders[BL_ROLE_PRESENT].cost)
        fprintf(out, "%s this mix.", is_sure ? "Buy" : "Perhaps buy");
    else
        fprintf(out, "%s %s.", is_sure ? "Change" : "Perhaps change",
                bl_human_tally((double)changes, "setting").text);
    if (self->reason == BL_MEETS_TARGETS) {
        fputs(" It meets the targets, and at present", out);
        state_misses(out, goal, &self->contenders[BL_ROLE_PRESENT]);
    }
    if (!bl_is_cost(&goal->objective))
        state_gain(out, self);
    if (!is_sure)
        fputs(
            self->replayer->blocks.count > 1
                ? " That is not confirmed, and may be chance: too few blocks of time have a figure "
                  "of their own for this metric."
                : " That is not confirmed, and may be chance: the log is too short to hold any of "
                  "it out.",
            out);
    state_price(out, self);
}

static void state_whole(FILE *out, const bl_findings *self)
{
    const bl_target *objective = &self->replayer->goal->objective;
    fprintf(out,
            " With the time that chose it, that is %s to %s, which a longer log might confirm.",
            show(objective, self->contenders[BL_ROLE_PRESENT].whole).text,
            show(objective, self->contenders[BL_ROLE_BEST].whole).text);
}

/* The search is only worth having if the plainest rival does not beat it. */
static void state_rival(FILE *out, const bl_findings *self)
{
    const bl_candidate *order = &self->contenders[BL_ROLE_ORDER];
    bl_gain gain = self->gains[BL_ROLE_ORDER];
    double to_beat = bl_advises_change(self) ? self->gains[BL_ROLE_BEST].fraction : 0;
    if (order->excess > 0 || bl_is_cost(&self->replayer->goal->objective)) {
        if (order->excess == 0 && self->contenders[BL_ROLE_PRESENT].excess > 0)
            fprintf(out, " The queue order %s meets the targets with no purchase.", order->policy);
    } else if (!self->answer) {
        fprintf(out, " The queue order %s does meet them.", order->policy);
    } else if ((gain.low > 0 || self->reason == BL_UNCONFIRMED) && gain.fraction > to_beat &&
               !bl_is_negligible(&self->replayer->goal->objective, order->whole,
                                 self->answer->whole)) {
        fprintf(out,
                " Plain backfilling in the order %s %s %s: %s than the present, with a "
                "longest wait of %s.",
                order->policy, self->is_held_out ? "would" : "might",
                bl_advises_change(self) ? "gain more" : "be worth a change",
                show_gain(self, gain, gain.fraction).text,
                bl_human_duration(metric_of(self, BL_ROLE_ORDER, BL_METRIC_WAIT_MAX)).text);
    }
}

/* Of those that would have beaten the best, had they not lost more jobs than the present. */
static size_t count_ruled_out(const bl_findings *self)
{
    const bl_goal *goal = self->replayer->goal;
    const bl_candidates *found = &self->search->found;
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) {
        bl_candidate pardoned = found->items[i];
        pardoned.rejected = pardoned.lost = 0;
        bl_goal_rate(goal, &pardoned);
        count += found->items[i].excess > 0 && pardoned.excess == 0 &&
                 bl_better_first(&pardoned, &self->contenders[BL_ROLE_BEST]) < 0;
    }
    return count;
}

static void state_keeping(FILE *out, const bl_findings *self)
{
    bool has_limits = self->replayer->goal->target_count > 0;
    fputs("Keep what you have.", out);
    if (self->search->found.count == 1) {
        fputs(bl_goal_is_purchase(self->replayer->goal)
                  ? " No other mix in these ranges is within the budget."
                  : " The ranges have no other values.",
              out);
    } else if (self->reason == BL_NOTHING_MATTERS) {
        fputs(" No setting matters on this log: all that were replayed give ", out);
        name_metric(out, &self->replayer->goal->objective);
        fputs(" that it has now, or next to it.", out);
    } else if (self->reason == BL_ALREADY_BEST) {
        fputs(bl_is_cost(&self->replayer->goal->objective)
                  ? " It meets the targets, and nothing cheaper that was tried does."
              : has_limits ? " Nothing that was tried does better and meets the targets."
              : count_ruled_out(self) > 0
                  ? " Nothing that was tried does better with the same jobs."
                  : " Nothing that was tried does better.",
              out);
    } else {
        fputs(self->reason == BL_TOO_SMALL ? " The best that was found gains too little to matter."
              : self->gains[BL_ROLE_BEST].high < 0
                  ? " The best that was found owed its lead to chance."
                  : " The gain of the best that was found is within noise.",
              out);
        state_gain(out, self);
        if (self->reason == BL_WITHIN_NOISE && !(self->gains[BL_ROLE_BEST].high < 0))
            state_whole(out, self);
    }
}

static void state_verdict(FILE *out, const bl_findings *self)
{
    if (self->answer) {
        (bl_advises_change(self) ? state_change : state_keeping)(out, self);
        return;
    }
    fputs(self->search->is_exhaustive ? "No answer: nothing in these ranges meets the targets."
                                      : "No answer: nothing that was tried meets the targets.",
          out);
    fputs(" At the nearest miss,", out);
    state_misses(out, self->replayer->goal, &self->contenders[BL_ROLE_BEST]);
}

/* Some axes are worth a search, and yet their answer is nothing that a site can simply set. */
static void state_doubtful_axes(FILE *out, const bl_findings *self)
{
    const bl_space *space = self->replayer->space;
    for (size_t a = 0; a < space->count; a++) {
        const bl_tuning_axis *axis = &space->axes[a];
        const bl_option *option = axis->knob.option;
        if (self->answer->point.at[a] == BL_AS_NOW)
            continue;
        if (option->group & (BL_OPTIONS_LOG | BL_OPTIONS_SEED) ||
            bl_is_one_of(option->param.name, BL_CHOICES("load", "arrival-scale", "resample")))
            fprintf(out, " A change to %s is one to the work that arrives, not to the site.",
                    axis->name);
        else if (bl_goal_is_purchase(self->replayer->goal) && option->group == BL_OPTIONS_MACHINE &&
                 !g_str_has_suffix(axis->name, ".count") &&
                 !g_str_has_prefix(axis->name, "machine-set.queues."))
            fprintf(out, " Only added nodes have a price, so the change to %s counts as free.",
                    axis->name);
    }
}

static void state_cautions(FILE *out, const bl_findings *self)
{
    const bl_target *objective = &self->replayer->goal->objective;
    if (objective->entry->better ==
        (objective->is_upper ? BL_HIGHER_IS_BETTER : BL_LOWER_IS_BETTER))
        fprintf(out, " Here \"better\" means %s, as asked; --%s is usual for this metric.",
                objective->is_upper ? "lower" : "higher",
                objective->is_upper ? "maximize" : "minimize");
    if (bl_advises_change(self)) {
        state_margin(out, self);
        state_doubtful_axes(out, self);
    }
    size_t ruled_out = count_ruled_out(self);
    if (ruled_out > 0)
        fprintf(out,
                " %s did better only with more jobs rejected, killed or withdrawn than now. To "
                "allow that, give a target for jobs.rejected, jobs.killed or jobs.cancelled.",
                bl_human_tally((double)ruled_out, "combination").text);
    state_rival(out, self);
}

static bool add_text(const bl_findings *self, void (*state)(FILE *out, const bl_findings *self),
                     cJSON *tuning, const char *key, bl_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        state(out, self);
    bool ok = out && fclose(out) == 0 && text;
    if (ok)
        bl_json_add_text(tuning, key, text + (*text == ' '));
    free(text);
    return ok || bl_fail_memory(error);
}

bool bl_add_decision(const bl_findings *self, cJSON *tuning, bl_error *error)
{
    static const char *const reasons[] = {"gains",           "unconfirmed", "meets targets",
                                          "within noise",    "too small",   "already best",
                                          "nothing matters", "out of reach"};
    bl_json_add_text(tuning, "decision",
                     !self->answer             ? "none"
                     : bl_advises_change(self) ? "change"
                                               : "keep");
    bl_json_add_text(tuning, "reason", reasons[self->reason]);
    return add_text(self, state_verdict, tuning, "verdict", error) &&
           add_text(self, state_cautions, tuning, "cautions", error);
}
