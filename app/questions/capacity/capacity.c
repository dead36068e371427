/* The search goes in rounds. Each is chosen from the outcomes of those before it, and then handed
 * to the examiner, so the number of threads changes nothing but the time. */
#include "app/questions/capacity/capacity.h"

#include <math.h>

#include "app/prepare/input.h"
#include "app/questions/capacity/examiner.h"
#include "app/questions/fidelity.h"
#include "base/units.h"

enum {
    SMALL_RANGE = 64,  /* up to this many values, all are tried */
    BRACKET_PARTS = 8, /* the first look at a larger range */
    CLOSER_PARTS = 32, /* a second look, if the first finds nothing */
    GAP_PARTS = 3,     /* narrowing by thirds gives two threads work */
    BAND = 8,          /* neighbours tried on each side of the answer */
    EXHAUSTIVE_MAX = 100000
};

typedef bl_capacity_point point;

typedef struct search {
    bl_examiner examiner;
    const bl_capacity_question *question; /* the examiner's */
    BL_VEC(point) points; /* the first `tried` are in order of rank; the rest are the next round */
    size_t tried;
    bl_error *error;
} search;

static int by_rank(const void *a, const void *b)
{
    return BL_COMPARE(((const point *)a)->rank, ((const point *)b)->rank);
}

/* Tries those of the ranks that cut [first, last] into equal parts which are still untried. */
static bool try_across(search *self, size_t first, size_t last, size_t parts)
{
    parts = BL_MIN(parts, last - first);
    for (size_t i = 0; i <= parts; i++) {
        point next = {.rank = first + (i ? (last - first) * i / parts : 0)};
        bool known =
            self->tried && bsearch(&next, self->points.items, self->tried, sizeof next, by_rank);
        if (!known && !bl_vec_push(&self->points, next, self->error))
            return false;
    }
    if (!bl_examine(&self->examiner, self->points.items + self->tried,
                    self->points.count - self->tried, self->error))
        return false;
    self->tried = self->points.count;
    bl_sort(self->points.items, self->tried, sizeof(point), by_rank);
    return true;
}

/* The hardest point that passes, or NULL. */
static const point *best_point(const search *self)
{
    for (size_t i = self->tried; i-- > 0;)
        if (self->points.items[i].is_met)
            return &self->points.items[i];
    return NULL;
}

/* Narrows the gap beyond the best point, then tries its neighbours, until nothing is new. */
static bool close_in(search *self)
{
    size_t last = self->question->axis.count - 1;
    const point *best;
    for (size_t before = 0; before < self->tried && (best = best_point(self));) {
        before = self->tried;
        size_t rank = best->rank, next = rank < last ? best[1].rank : last;
        if (next - rank > 1
                ? !try_across(self, rank, next, GAP_PARTS)
                : !try_across(self, rank - BL_MIN(rank, BAND), BL_MIN(rank + BAND, last), SIZE_MAX))
            return false;
    }
    return true;
}

static bool explore(search *self)
{
    size_t count = self->question->axis.count, last = count - 1,
           runs = count * self->examiner.samples.count;
    if (self->question->exhaustive && runs > EXHAUSTIVE_MAX)
        return bl_fail(self->error,
                       "--exhaustive would make %s, and the limit is %s; raise --step or narrow "
                       "--min and --max",
                       bl_human_tally((double)runs, "run").text,
                       bl_human_count(EXHAUSTIVE_MAX).text);
    /* The easiest point goes alone, so that a misspelt target costs one run. */
    if (!try_across(self, 0, 0, 0))
        return false;
    if (self->question->exhaustive || count <= SMALL_RANGE)
        return try_across(self, 0, last, SIZE_MAX);
    return try_across(self, 0, last, BRACKET_PARTS) &&
           (best_point(self) || try_across(self, 0, last, CLOSER_PARTS)) && close_in(self);
}

static double value_at(const search *self, const point *at)
{
    return at ? bl_capacity_axis_value(&self->question->axis, at->rank) : (double)NAN;
}

/* The hardest point such that it and all easier ones pass, or NULL. */
static const point *safe_point(const search *self)
{
    size_t passed = 0;
    while (passed < self->tried && self->points.items[passed].is_met)
        passed++;
    return passed ? &self->points.items[passed - 1] : NULL;
}

static void add_points(const search *self, cJSON *list)
{
    bool rises_with_rank = self->question->axis.kind == BL_VARY_LOAD;
    for (size_t i = 0; i < self->tried; i++) {
        const point *at = &self->points.items[rises_with_rank ? i : self->tried - 1 - i];
        cJSON *object = bl_json_add_object(list, NULL);
        bl_json_add_number(object, "value", value_at(self, at));
        bl_json_add_flag(object, "met", at->is_met);
        bl_json_add_number(object, "passes", (double)at->passes);
        bl_json_add_number(object, "rejected", (double)at->rejected);
        cJSON *values = bl_json_add_array(object, "values");
        for (size_t t = 0; t < self->question->target_count; t++)
            bl_json_add_number(values, NULL, at->values[t]);
    }
}

static void add_confidence(const search *self, cJSON *capacity)
{
    const bl_samples *samples = &self->examiner.samples;
    bool is_replicated = samples->count > 1;
    bl_json_add_number(capacity, "replications", (double)samples->count);
    bl_json_add_number(capacity, "needed", (double)samples->needed);
    bl_json_add_number(capacity, "confidence",
                       is_replicated ? bl_samples_confidence(samples) : (double)NAN);
    bl_json_add_text(capacity, "resample", bl_scenario_options(samples->scenarios).resample);
}

static void add_findings(const search *self, cJSON *result)
{
    const bl_capacity_axis *axis = &self->question->axis;
    bl_json_add_number(result, "answer", value_at(self, best_point(self)));
    cJSON *capacity = bl_json_add_object(result, "capacity");
    bl_json_add_text(capacity, "vary", axis->vary);
    bl_json_add_number(capacity, "present", axis->present);
    bl_json_add_number(capacity, "min", axis->min);
    bl_json_add_number(capacity, "max", axis->max);
    bl_json_add_number(capacity, "step", axis->step);
    bl_json_add_flag(capacity, "exhaustive", self->tried == axis->count);
    bl_json_add_number(capacity, "safe", value_at(self, safe_point(self)));
    bl_json_add_number(capacity, "always_rejected", (double)self->points.items[0].rejected);
    add_confidence(self, capacity);
    cJSON *targets = bl_json_add_array(capacity, "targets");
    for (size_t t = 0; t < self->question->target_count; t++)
        bl_target_to_json(&self->question->targets[t], targets);
    add_points(self, bl_json_add_array(capacity, "points"));
}

static bool misses_a_target(const search *self, const cJSON *run)
{
    for (size_t t = 0; t < self->question->target_count; t++) {
        const bl_target *target = &self->question->targets[t];
        if (bl_target_has_jobs(target, run) &&
            !bl_target_is_met(target, bl_target_value(target, run)))
            return true;
    }
    return false;
}

static bool note_basis(const search *self, cJSON *result, bl_notes *notes)
{
    /* That of the scenario as given at the answer, or NULL. */
    const cJSON *run = bl_json_at(result, "runs")->child;
    const bl_samples *samples = &self->examiner.samples;
    double asked = self->question->confidence;
    size_t enough = bl_samples_for(asked);
    if (samples->count == 1) {
        bl_title basis = bl_titlef(
            "The answer rests on one replay, and may not hold for another period like it. "
            "--replications %zu gives it %.4g%% confidence.",
            BL_MAX(enough, 2), 100 * asked);
        bl_json_add_text(bl_json_at(result, "capacity"), "basis", basis.text);
        return bl_note(notes, self->error, "%s", basis.text);
    }
    return (samples->count >= enough ||
            bl_note(notes, self->error,
                    "%zu replications give a confidence of %.0f%% at most; %.4g%% takes %zu.",
                    samples->count, floor(100 * bl_samples_confidence(samples)), 100 * asked,
                    enough)) &&
           (!run || !misses_a_target(self, run) ||
            bl_note(notes, self->error,
                    "The workload as it was given misses a target at the answer, though enough "
                    "replications meet them all. Ask again without --replications."));
}

/* Whether the present value is harder than the answer, with nothing tried that speaks against it.
 */
static bool present_may_pass(const search *self, const point *best)
{
    const bl_capacity_axis *axis = &self->question->axis;
    double sign = axis->kind == BL_VARY_LOAD ? 1 : -1;
    bool is_last = best + 1 == self->points.items + self->tried;
    return axis->present >= axis->least && sign * (axis->present - value_at(self, best)) > 0 &&
           (is_last || sign * (value_at(self, best + 1) - axis->present) > 0);
}

/* What the range or its step may have hidden, or NULL. */
static const char *find_gap(const search *self, const point *best)
{
    const bl_capacity_axis *axis = &self->question->axis;
    bool is_load = axis->kind == BL_VARY_LOAD, is_at_end = best->rank == axis->count - 1;
    if (is_load && is_at_end)
        return "The answer is at the end of the range; a higher --max may find more.";
    if (present_may_pass(self, best))
        return is_load ? "The present load was not tried, and may meet the targets too; give a "
                         "smaller --step."
                       : "The present size was not tried, and may meet the targets too; give it "
                         "as --min.";
    return is_at_end && axis->min - axis->step >= axis->least
               ? "The answer is at the end of the range; a lower --min may find less."
               : NULL;
}

static bl_bias bias_of(bl_capacity_kind kind)
{
    if (kind == BL_VARY_LOAD)
        return (bl_bias){"the answer is likely too high a load",
                         "the answer is likely too low a load"};
    return (bl_bias){"the answer is likely too small", "the answer is likely too large"};
}

/* Points have only their targets' metrics, so the answer is replayed once more for the rest. */
static bool note_rules(const cJSON *result, bl_notes *notes, bl_error *error)
{
    bool has_limits = bl_json_at(result, "scenario.limit"),
         has_holds = bl_json_at(result, "scenario.hold");
    return !(has_limits || has_holds) ||
           bl_note(notes, error,
                   "No hardware shortens a wait for %s%s%s, which may be why nothing meets the "
                   "targets.",
                   has_limits ? "--limit" : "", has_limits && has_holds ? " or " : "",
                   has_holds ? "--hold" : "");
}

static cJSON *gather_result(const search *self, const bl_fidelity *fidelity)
{
    const point *best = best_point(self);
    cJSON *result = bl_examiner_replay(&self->examiner, best ? best->rank : 0, self->error);
    if (!result)
        return NULL;
    cJSON *runs = bl_json_at(result, "runs");
    if (!best)
        cJSON_DeleteItemFromArray(runs, 0);
    add_findings(self, result);
    bl_notes notes = {0};
    const char *gap = best ? find_gap(self, best) : NULL;
    bl_json_add_text(bl_json_at(result, "capacity"), "gap", gap);
    bool ok = (!gap || bl_note(&notes, self->error, "%s", gap)) && note_basis(self, result, &notes);
    ok = ok && (best || note_rules(result, &notes, self->error));
    bl_result_add_notes(result, &notes);
    bl_notes_free(&notes);
    if (ok && bl_add_fidelity(result, fidelity, bias_of(self->question->axis.kind), self->error) &&
        bl_json_check(result, self->error))
        return result;
    cJSON_Delete(result);
    return NULL;
}

cJSON *bl_find_capacity(const bl_capacity_question *question, const bl_scenario *scenario,
                        const bl_workload *log, const bl_progress *progress, bl_error *error)
{
    search self = {.question = &self.examiner.question, .error = error};
    bl_fidelity fidelity;
    bool ok = bl_examiner_init(&self.examiner, question, scenario, log, progress, error) &&
              bl_replay_present(&fidelity, scenario, log, error) && explore(&self);
    cJSON *result = ok ? gather_result(&self, &fidelity) : NULL;
    bl_examiner_free(&self.examiner);
    free(self.points.items);
    return result;
}
