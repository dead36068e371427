/* The search goes in rounds. Each is chosen from the outcomes of those before it, and then run on
 * threads, so the number of threads changes nothing but the time. */
#include "app/questions/capacity/capacity.h"

#include <math.h>
#include <pthread.h>

#include "app/questions/comparison.h"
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
    const bl_progress *progress;
    BL_VEC(point) points; /* the first `tried` are in order of rank; the rest are the next round */
    size_t tried;

    pthread_mutex_t lock; /* over the rest */
    size_t finished;
    const point *failed; /* the round's first that could not be run */
    bl_error *error;
} search;

static bool names_a_queue(const bl_capacity_question *question)
{
    for (size_t t = 0; t < question->target_count; t++)
        if (*question->targets[t].queue)
            return true;
    return false;
}

/* The scenario and the comparison must be freed even if this fails. */
static bool replay(const search *self, size_t rank, bl_scenario *scenario,
                   bl_comparison *comparison, bl_error *error)
{
    const bl_capacity_axis *axis = &self->question.axis;
    *scenario = (bl_scenario){0};
    *comparison = (bl_comparison){0};
    return (bl_scenario_override(scenario, self->scenario, error) &&
            (!names_a_queue(&self->question) || bl_scenario_set(scenario, "by", "queue", error)) &&
            bl_capacity_axis_apply(axis, rank, scenario, error) &&
            bl_compare(comparison, scenario, self->log, NULL, error)) ||
           bl_fail_in(error, "with %.100s at %.10g (--min and --max set the range)", axis->vary,
                      bl_capacity_axis_value(axis, rank));
}

static bool judge(const bl_capacity_question *question, const bl_comparison *comparison, point *at,
                  bl_error *error)
{
    const bl_run *run = &comparison->runs[0];
    /* Jobs outside the measured range count too, as rejecting them makes room for the others. */
    for (size_t i = 0; i < comparison->experiment.jobs.count; i++)
        at->rejected += !bl_outcome_ran(&run->schedule.outcomes[i]);
    at->targets_hold = true;
    for (size_t t = 0; t < question->target_count; t++) {
        const bl_target *target = &question->targets[t];
        if (at->rank == 0 && !bl_target_exists(target, run->figures, error))
            return false;
        at->values[t] = bl_target_value(target, run->figures);
        at->targets_hold &= bl_target_is_met(target, at->values[t]);
    }
    return true;
}

static void try_point(void *context, size_t index)
{
    search *self = context;
    point *at = &self->points.items[self->tried + index];
    bl_scenario scenario;
    bl_comparison comparison;
    bl_error error;
    bool ok = replay(self, at->rank, &scenario, &comparison, &error) &&
              judge(&self->question, &comparison, at, &error);
    bl_comparison_free(&comparison);
    bl_scenario_free(&scenario);

    pthread_mutex_lock(&self->lock);
    if (!ok && (!self->failed || at < self->failed)) {
        self->failed = at;
        *self->error = error;
    }
    size_t expected = BL_MAX(self->points.count, BL_MIN(self->question.axis.count, USUAL_POINTS));
    self->finished++;
    if (self->progress)
        self->progress->report(self->progress->context, (double)self->finished / (double)expected);
    pthread_mutex_unlock(&self->lock);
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
    bl_parallel_for(self->points.count - self->tried,
                    (size_t)bl_scenario_options(self->scenario).threads, try_point, self);
    self->tried = self->points.count;
    bl_sort(self->points.items, self->tried, sizeof(point), by_rank);
    return !self->failed;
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

/* Points keep only their targets' figures, so the answer is replayed once more for the rest. */
static cJSON *gather_result(const search *self, bl_error *error)
{
    const point *best = best_point(self);
    bl_scenario scenario;
    bl_comparison comparison;
    cJSON *result = NULL;
    if (replay(self, best ? best->rank : 0, &scenario, &comparison, error)) {
        if (!best)
            cJSON_DeleteItemFromArray(bl_json_at(comparison.result, "runs"), 0);
        add_findings(self, comparison.result);
        if (bl_json_check(comparison.result, error)) {
            result = comparison.result;
            comparison.result = NULL;
        }
    }
    bl_comparison_free(&comparison);
    bl_scenario_free(&scenario);
    return result;
}

cJSON *bl_find_capacity(const bl_capacity_question *question, const bl_scenario *scenario,
                        const bl_workload *log, const bl_progress *progress, bl_error *error)
{
    search self = {*question,     scenario, log, progress, .lock = PTHREAD_MUTEX_INITIALIZER,
                   .error = error};
    bool ok = bl_capacity_axis_settle(&self.question.axis, scenario, log, error) && explore(&self);
    cJSON *result = ok ? gather_result(&self, error) : NULL;
    free(self.points.items);
    return result;
}
