#include "app/questions/tune/replayer.h"

#include <math.h>

#include "app/questions/tune/burden.h"

typedef enum depth {
    ON_A_SLICE,
    WHOLE,
    BY_BLOCKS,
    CLOSELY
} depth;

typedef struct order {
    bl_replayer *replayer;
    depth depth;
    const bl_slice *slice;
} order;

void bl_replayer_free(bl_replayer *self)
{
    bl_evaluator_free(&self->evaluator);
    bl_failure_clear(&self->first_failure);
}

/* Gives a scenario the --by that the goal's groups need. */
static bool prepare_for_goal(const bl_goal *goal, bl_scenario *scenario, bl_error *error)
{
    const char *by = bl_targets_grouping(goal->targets, goal->target_count);
    if (!by || goal->objective.by == BL_BY_QUEUE)
        by = bl_targets_grouping(&goal->objective, 1);
    return !by || bl_scenario_set(scenario, "by", by, error);
}

bl_wanted_paths bl_paths_for_goal(const bl_goal *goal)
{
    bl_wanted_paths paths = {{goal->objective.metric, bl_metrics[BL_METRIC_PURCHASE].path}};
    bool has_class = goal->objective.by == BL_BY_CLASS;
    size_t count = 2;
    for (size_t i = 0; i < BL_WAYS_TO_LOSE; i++)
        paths.items[count++] = bl_metrics[bl_ways_to_lose[i]].path;
    for (size_t t = 0; t < goal->target_count; t++) {
        paths.items[count++] = goal->targets[t].metric;
        has_class |= goal->targets[t].by == BL_BY_CLASS;
    }
    paths.items[count] = has_class ? BL_CLASSES : NULL;
    return paths;
}

static bool measure(const void *context, bl_comparison *comparison, bl_error *error)
{
    const order *asked = context;
    const bl_replayer *self = asked->replayer;
    bl_subject subject = bl_subject_of(&comparison->experiment);
    bl_run *run = &comparison->runs[0];
    bl_jackknife side;
    if (!bl_measure_side(&self->blocks, asked->depth == CLOSELY ? BL_HELD_OUT : BL_CHOOSING,
                         asked->depth != WHOLE, &self->goal->objective, &subject, &run->schedule,
                         &side, error))
        return false;
    bl_jackknife_to_json(&side, run->metrics, "side");
    if (asked->depth == CLOSELY) {
        bl_json_add(run->metrics, "result", comparison->result);
        comparison->result = NULL;
    }
    return (asked->depth != CLOSELY ||
            bl_measure_burdens(&self->blocks, &subject, &run->schedule,
                               bl_json_add_object(run->metrics, "burdens"), error)) &&
           bl_json_check(run->metrics, error);
}

/* Limits are no part of it, so a search with other limits can use the same folder's runs. */
static char *name_gauge(const order *asked, const bl_wanted_paths *paths, bl_error *error)
{
    const bl_replayer *self = asked->replayer;
    char *name = bl_format(error, "tune %d %zu %s", (int)asked->depth, self->blocks.count,
                           self->goal->objective.group);
    for (const char *const *path = paths->items; name && *path; path++) {
        char *longer = bl_format(error, "%s %s", name, *path);
        free(name);
        name = longer;
    }
    return name;
}

static bool make_scenario(const order *asked, const bl_candidate *candidate, bl_scenario *scenario,
                          bl_error *error)
{
    const bl_replayer *self = asked->replayer;
    if (!bl_space_scenario(self->space, &candidate->point, scenario, error))
        return false;
    if (candidate->policy)
        bl_scenario_unset(scenario, "policy");
    return (!candidate->policy || bl_scenario_set(scenario, "policy", candidate->policy, error)) &&
           (!asked->slice || bl_slice_apply(asked->slice, scenario, error)) &&
           (asked->depth == CLOSELY || prepare_for_goal(self->goal, scenario, error));
}

static bool keep_failure(const order *asked, const bl_error *error)
{
    bl_replayer *self = asked->replayer;
    if (!asked->slice && !self->first_failure.happened)
        bl_failure_keep(&self->first_failure, error);
    return !bl_error_is_memory(error);
}

/* Leaves NULL for the metrics of each candidate that fails. Values that are each valid may not be
 * so together, so making its scenario may fail too. */
static bool evaluate(const order *asked, const bl_candidate *candidates, size_t count,
                     bl_evaluation *evaluations, bl_error *error)
{
    bl_replayer *self = asked->replayer;
    bl_wanted_paths paths = bl_paths_for_goal(self->goal);
    char *name = name_gauge(asked, &paths, error);
    bl_gauge gauge = {name, asked->depth == CLOSELY ? NULL : paths.items,
                      asked->slice ? NULL : measure, asked};
    bl_scenario *scenarios = bl_alloc(count, sizeof *scenarios, error);
    size_t *owners = bl_alloc(count, sizeof *owners, error), made = 0;
    bl_evaluation *answers = bl_alloc(count, sizeof *answers, error);
    bool ok = name && scenarios && owners && answers;
    for (size_t i = 0; ok && i < count; i++) {
        if (make_scenario(asked, &candidates[i], &scenarios[made], error)) {
            owners[made++] = i;
            continue;
        }
        bl_scenario_free(&scenarios[made]);
        ok = keep_failure(asked, error);
    }
    ok = ok && bl_evaluate_with(&self->evaluator, &gauge, scenarios, made, answers, error);
    for (size_t i = 0; i < made; i++) {
        evaluations[owners[i]] = answers[i];
        ok = ok && (bl_failure_check(&answers[i].failure, error) || keep_failure(asked, error));
        bl_scenario_free(&scenarios[i]);
    }
    free(name);
    free(scenarios);
    free(owners);
    free(answers);
    return ok;
}

static void fill(const order *asked, const bl_evaluation *evaluation, bl_candidate *candidate)
{
    const bl_goal *goal = asked->replayer->goal;
    const cJSON *metrics = evaluation->metrics;
    candidate->failed = !metrics;
    candidate->whole = bl_target_value(&goal->objective, metrics);
    bool is_divided =
        !asked->slice && asked->replayer->blocks.count > 1 && !bl_is_cost(&goal->objective);
    candidate->objective = is_divided ? bl_json_number(metrics, "side.value") : candidate->whole;
    candidate->cost = bl_metric_value(metrics, BL_METRIC_PURCHASE);
    candidate->rejected = evaluation->rejected;
    candidate->lost = bl_count_lost(goal, metrics);
    for (size_t t = 0; t < goal->target_count; t++)
        candidate->values[t] = bl_target_value(&goal->targets[t], metrics);
    bl_goal_rate(goal, candidate);
}

static bool replay(const order *asked, bl_candidate *candidates, size_t count,
                   bl_jackknife *choosing, bl_error *error)
{
    bl_evaluation *evaluations = bl_alloc(count, sizeof *evaluations, error);
    bool ok = evaluations && evaluate(asked, candidates, count, evaluations, error);
    for (size_t i = 0; ok && i < count; i++) {
        fill(asked, &evaluations[i], &candidates[i]);
        if (choosing)
            choosing[i] = bl_jackknife_from_json(bl_json_at(evaluations[i].metrics, "side"));
    }
    free(evaluations);
    return ok;
}

bool bl_replay_candidates(bl_replayer *self, bl_candidate *candidates, size_t count,
                          const bl_slice *slice, bl_error *error)
{
    return replay(&(order){self, slice ? ON_A_SLICE : WHOLE, slice}, candidates, count, NULL,
                  error);
}

bool bl_replay_by_blocks(bl_replayer *self, bl_candidate *candidates, size_t count,
                         bl_jackknife *choosing, bl_error *error)
{
    return replay(&(order){self, BY_BLOCKS, NULL}, candidates, count, choosing, error);
}

bool bl_look_closely(bl_replayer *self, const bl_candidate *candidates, size_t count,
                     bl_close_look *looks, bl_error *error)
{
    bl_evaluation *evaluations = bl_alloc(count, sizeof *evaluations, error);
    bool ok = evaluations &&
              evaluate(&(order){self, CLOSELY, NULL}, candidates, count, evaluations, error);
    for (size_t i = 0; ok && i < count; i++) {
        const cJSON *metrics = evaluations[i].metrics;
        ok = bl_failure_check(&evaluations[i].failure, error);
        looks[i] = (bl_close_look){bl_json_at(metrics, "result"),
                                   bl_jackknife_from_json(bl_json_at(metrics, "side")),
                                   bl_json_at(metrics, "burdens")};
    }
    free(evaluations);
    return ok;
}
