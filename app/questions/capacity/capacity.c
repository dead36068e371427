/* The search goes in rounds. Each is chosen from the outcomes of those before it, and then handed
 * to the evaluator, so the number of threads changes nothing but the time. */
#include "app/questions/capacity/capacity.h"

#include <math.h>

#include "app/questions/compare.h"
#include "app/questions/evaluator/evaluator.h"
#include "base/units.h"

enum {
    SMALL_RANGE = 64,  /* up to this many values, all are tried */
    BRACKET_PARTS = 8, /* the first look at a larger range */
    CLOSER_PARTS = 32, /* a second look, if the first finds nothing */
    GAP_PARTS = 3,     /* narrowing by thirds gives two threads work */
    BAND = 8,          /* neighbours tried on each side of the answer */
    USUAL_POINTS = 40, /* for the progress bar */
    EXHAUSTIVE_MAX = 100000
};

typedef struct point {
    size_t rank, rejected;
    bool targets_hold;
    double values[BL_TARGETS_MAX];
} point;

typedef struct search {
    bl_capacity_question question;
    const bl_scenario *scenario;
    const bl_workload *log;
    bl_evaluator evaluator;
    BL_VEC(point) points; /* the first `tried` are in order of rank; the rest are the next round */
    size_t tried;
    bl_error *error;
} search;

static bool names_a_queue(const bl_capacity_question *question)
{
    for (size_t t = 0; t < question->target_count; t++)
        if (*question->targets[t].queue)
            return true;
    return false;
}

static bool blame_rank(const search *self, size_t rank)
{
    const bl_capacity_axis *axis = &self->question.axis;
    return bl_fail_in(self->error, "with %.100s at %.10g (--min and --max set the range)",
                      axis->vary, bl_capacity_axis_value(axis, rank));
}

/* The scenario must start empty, and be freed even if this fails. */
static bool scenario_at(const search *self, size_t rank, bl_scenario *scenario)
{
    bl_error *error = self->error;
    return (bl_scenario_override(scenario, self->scenario, error) &&
            (!names_a_queue(&self->question) || bl_scenario_set(scenario, "by", "queue", error)) &&
            bl_capacity_axis_apply(&self->question.axis, rank, scenario, error)) ||
           blame_rank(self, rank);
}

/* The whole result at a rank, with every metric. NULL on failure. */
static cJSON *replay(const search *self, size_t rank)
{
    bl_scenario scenario = {0};
    bl_comparison comparison = {0};
    cJSON *result = NULL;
    if (scenario_at(self, rank, &scenario) &&
        (bl_compare(&comparison, &scenario, self->log, NULL, self->error) ||
         blame_rank(self, rank))) {
        result = comparison.result;
        comparison.result = NULL;
    }
    bl_comparison_free(&comparison);
    bl_scenario_free(&scenario);
    return result;
}

/* `metrics` are those of the easiest point. They hold only what the targets name, so a target that
 * they lack is looked for in a whole run, from which the message can say what there is instead. */
static bool require_target(const search *self, const bl_target *target, const cJSON *metrics)
{
    if (bl_target_exists(target, metrics, self->error))
        return true;
    cJSON *whole = bl_error_is_memory(self->error) ? NULL : replay(self, 0);
    bool ok = whole && bl_target_exists(target, bl_json_at(whole, "runs")->child, self->error);
    cJSON_Delete(whole);
    return ok;
}

static bool judge(const search *self, const bl_evaluation *evaluation, point *at)
{
    if (!bl_failure_check(&evaluation->failure, self->error))
        return blame_rank(self, at->rank);
    /* Jobs outside the measured range count too, as rejecting them makes room for the others. */
    at->rejected = evaluation->rejected;
    at->targets_hold = true;
    for (size_t t = 0; t < self->question.target_count; t++) {
        const bl_target *target = &self->question.targets[t];
        if (at->rank == 0 && !require_target(self, target, evaluation->metrics))
            return false;
        at->values[t] = bl_target_value(target, evaluation->metrics);
        at->targets_hold &= bl_target_is_met(target, at->values[t]);
    }
    return true;
}

static bool try_round(search *self)
{
    size_t count = self->points.count - self->tried;
    point *round = self->points.items + self->tried;
    bl_scenario *scenarios = bl_alloc(count, sizeof *scenarios, self->error);
    bl_evaluation *evaluations = bl_alloc(count, sizeof *evaluations, self->error);
    bool ok = scenarios && evaluations;
    for (size_t i = 0; ok && i < count; i++)
        ok = scenario_at(self, round[i].rank, &scenarios[i]);
    ok = ok && bl_evaluate(&self->evaluator, scenarios, count, evaluations, self->error);
    for (size_t i = 0; ok && i < count; i++)
        ok = judge(self, &evaluations[i], &round[i]);
    for (size_t i = 0; scenarios && i < count; i++)
        bl_scenario_free(&scenarios[i]);
    free(scenarios);
    free(evaluations);
    return ok;
}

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
    if (!try_round(self))
        return false;
    self->tried = self->points.count;
    bl_sort(self->points.items, self->tried, sizeof(point), by_rank);
    return true;
}

static bool is_met(const search *self, const point *at)
{
    return at->targets_hold && at->rejected <= self->points.items[0].rejected;
}

/* The hardest point that passes, or NULL. */
static const point *best_point(const search *self)
{
    for (size_t i = self->tried; i-- > 0;)
        if (is_met(self, &self->points.items[i]))
            return &self->points.items[i];
    return NULL;
}

/* Narrows the gap beyond the best point, then tries its neighbours, until nothing is new. */
static bool close_in(search *self)
{
    size_t last = self->question.axis.count - 1;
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
    size_t count = self->question.axis.count, last = count - 1;
    if (self->question.exhaustive && count > EXHAUSTIVE_MAX)
        return bl_fail(self->error,
                       "--exhaustive would make %s, and the limit is %s; raise --step or narrow "
                       "--min and --max",
                       bl_human_tally((double)count, "run").text,
                       bl_human_count(EXHAUSTIVE_MAX).text);
    /* The easiest point goes alone, so that a misspelt target costs one run. */
    if (!try_across(self, 0, 0, 0))
        return false;
    if (self->question.exhaustive || count <= SMALL_RANGE)
        return try_across(self, 0, last, SIZE_MAX);
    return try_across(self, 0, last, BRACKET_PARTS) &&
           (best_point(self) || try_across(self, 0, last, CLOSER_PARTS)) && close_in(self);
}

static double value_at(const search *self, const point *at)
{
    return at ? bl_capacity_axis_value(&self->question.axis, at->rank) : (double)NAN;
}

/* The hardest point such that it and all easier ones pass, or NULL. */
static const point *safe_point(const search *self)
{
    size_t passed = 0;
    while (passed < self->tried && is_met(self, &self->points.items[passed]))
        passed++;
    return passed ? &self->points.items[passed - 1] : NULL;
}

static void add_points(const search *self, cJSON *list)
{
    bool rises_with_rank = self->question.axis.kind == BL_VARY_LOAD;
    for (size_t i = 0; i < self->tried; i++) {
        const point *at = &self->points.items[rises_with_rank ? i : self->tried - 1 - i];
        cJSON *object = bl_json_add_object(list, NULL);
        bl_json_add_number(object, "value", value_at(self, at));
        bl_json_add_flag(object, "met", is_met(self, at));
        bl_json_add_number(object, "rejected", (double)at->rejected);
        cJSON *values = bl_json_add_array(object, "values");
        for (size_t t = 0; t < self->question.target_count; t++)
            bl_json_add_number(values, NULL, at->values[t]);
    }
}

static void add_findings(const search *self, cJSON *result)
{
    const bl_capacity_axis *axis = &self->question.axis;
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
    cJSON *targets = bl_json_add_array(capacity, "targets");
    for (size_t t = 0; t < self->question.target_count; t++)
        bl_target_to_json(&self->question.targets[t], targets);
    add_points(self, bl_json_add_array(capacity, "points"));
}

/* Points have only their targets' metrics, so the answer is replayed once more for the rest. */
static cJSON *gather_result(const search *self)
{
    const point *best = best_point(self);
    cJSON *result = replay(self, best ? best->rank : 0);
    if (!result)
        return NULL;
    if (!best)
        cJSON_DeleteItemFromArray(bl_json_at(result, "runs"), 0);
    add_findings(self, result);
    if (bl_json_check(result, self->error))
        return result;
    cJSON_Delete(result);
    return NULL;
}

cJSON *bl_find_capacity(const bl_capacity_question *question, const bl_scenario *scenario,
                        const bl_workload *log, const bl_progress *progress, bl_error *error)
{
    const char *wanted[BL_TARGETS_MAX + 1] = {NULL};
    for (size_t t = 0; t < question->target_count; t++)
        wanted[t] = question->targets[t].metric;
    search self = {*question, scenario, log, .error = error};
    if (!bl_capacity_axis_settle(&self.question.axis, scenario, log, error))
        return NULL;
    self.evaluator = (bl_evaluator){(size_t)bl_scenario_options(scenario).threads, wanted, progress,
                                    .expected = BL_MIN(self.question.axis.count, USUAL_POINTS)};
    bool ok = bl_logs_lend(&self.evaluator.logs, scenario, log, error) && explore(&self);
    cJSON *result = ok ? gather_result(&self) : NULL;
    bl_evaluator_free(&self.evaluator);
    free(self.points.items);
    return result;
}
