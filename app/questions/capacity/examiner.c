#include "app/questions/capacity/examiner.h"

#include <math.h>

#include "app/questions/compare.h"

enum {
    USUAL_POINTS = 40 /* for the progress bar */
};

bool bl_examiner_init(bl_examiner *self, const bl_capacity_question *question,
                      const bl_scenario *scenario, const bl_workload *log,
                      const bl_progress *progress, bl_error *error)
{
    *self = (bl_examiner){.question = *question, .scenario = scenario, .log = log};
    for (size_t t = 0; t < question->target_count; t++) {
        bl_target_settle(&self->question.targets[t], &log->names.queues);
        self->wanted[t] = question->targets[t].metric;
        if (self->question.targets[t].by == BL_BY_CLASS)
            self->wanted[question->target_count] = BL_CLASSES;
    }
    if (!bl_capacity_axis_settle(&self->question.axis, scenario, log, error) ||
        !bl_samples_init(&self->samples, scenario, (size_t)question->replications,
                         question->confidence, error))
        return false;
    self->evaluator = (bl_evaluator){
        (size_t)bl_scenario_options(scenario).threads, self->wanted, progress,
        .expected = BL_MIN(self->question.axis.count, USUAL_POINTS) * self->samples.count};
    return bl_logs_lend(&self->evaluator.logs, scenario, log, error);
}

void bl_examiner_free(bl_examiner *self)
{
    bl_evaluator_free(&self->evaluator);
    bl_samples_free(&self->samples);
}

static bool blame_rank(const bl_examiner *self, size_t rank, bl_error *error)
{
    const bl_capacity_axis *axis = &self->question.axis;
    return bl_fail_in(error, "with %.100s at %.10g (--min and --max set the range)", axis->vary,
                      bl_capacity_axis_value(axis, rank));
}

/* `moved` must start empty, and be freed even if this fails. */
static bool move_to_rank(const bl_examiner *self, const bl_scenario *from, size_t rank,
                         bl_scenario *moved, bl_error *error)
{
    const char *by = bl_targets_grouping(self->question.targets, self->question.target_count);
    return (bl_scenario_override(moved, from, error) &&
            (!by || bl_scenario_set(moved, "by", by, error)) &&
            bl_capacity_axis_apply(&self->question.axis, rank, moved, error)) ||
           blame_rank(self, rank, error);
}

cJSON *bl_examiner_replay(const bl_examiner *self, size_t rank, bl_error *error)
{
    bl_scenario scenario = {0};
    bl_comparison comparison = {0};
    cJSON *result = NULL;
    if (move_to_rank(self, self->scenario, rank, &scenario, error) &&
        (bl_compare(&comparison, &scenario, self->log, NULL, error) ||
         blame_rank(self, rank, error))) {
        result = comparison.result;
        comparison.result = NULL;
    }
    bl_comparison_free(&comparison);
    bl_scenario_free(&scenario);
    return result;
}

/* The evaluations hold only what the targets name, so a target that they all lack is looked for in
 * a whole run, from which the message can say what there is instead. */
static bool require_target(const bl_examiner *self, const bl_target *target,
                           const bl_evaluation *samples, bl_error *error)
{
    for (size_t s = 0; s < self->samples.count; s++)
        if (bl_target_exists(target, samples[s].metrics, error))
            return true;
    cJSON *whole = bl_error_is_memory(error) ? NULL : bl_examiner_replay(self, 0, error);
    if (whole && bl_target_exists(target, bl_json_at(whole, "runs")->child, error))
        bl_error_set(error, "--target %.200s: no replication has such jobs", target->text);
    cJSON_Delete(whole);
    return false;
}

static bool take_easiest(bl_examiner *self, const bl_evaluation *samples, bl_error *error)
{
    for (size_t s = 0; s < self->samples.count; s++)
        self->always_rejected[s] = samples[s].rejected;
    for (size_t t = 0; t < self->question.target_count; t++)
        if (!require_target(self, &self->question.targets[t], samples, error))
            return false;
    return true;
}

/* Jobs outside the measured range count as rejected too, as that makes room for the others. A
 * sample that happens to have no job of a target's queue or class cannot miss that target. */
static bool passes(const bl_examiner *self, size_t sample, const bl_evaluation *evaluation)
{
    for (size_t t = 0; t < self->question.target_count; t++) {
        const bl_target *target = &self->question.targets[t];
        if (bl_target_has_jobs(target, evaluation->metrics) &&
            !bl_target_is_met(target, bl_target_value(target, evaluation->metrics)))
            return false;
    }
    return evaluation->rejected <= self->always_rejected[sample];
}

static int rising(const void *a, const void *b)
{
    return BL_COMPARE(*(const double *)a, *(const double *)b);
}

/* The value that decides the target: the worst among the best `needed`. */
static double deciding_value(const bl_examiner *self, const bl_target *target,
                             const bl_evaluation *samples)
{
    double badness[BL_SAMPLES_MAX], sign = target->is_upper ? 1 : -1;
    for (size_t s = 0; s < self->samples.count; s++) {
        double value = bl_target_value(target, samples[s].metrics);
        badness[s] = !bl_target_has_jobs(target, samples[s].metrics) ? -(double)INFINITY
                     : isnan(value)                                  ? (double)INFINITY
                                                                     : sign * value;
    }
    bl_sort(badness, self->samples.count, sizeof *badness, rising);
    double decider = badness[self->samples.needed - 1];
    return isinf(decider) ? (double)NAN : sign * decider;
}

static bool judge(bl_examiner *self, const bl_evaluation *samples, bl_capacity_point *point,
                  bl_error *error)
{
    size_t count = self->samples.count;
    for (size_t s = 0; s < count; s++)
        if (!bl_failure_check(&samples[s].failure, error))
            return count > 1 && point->rank == 0 ? bl_fail_in(error, "--replications")
                                                 : blame_rank(self, point->rank, error);
    if (point->rank == 0 && !take_easiest(self, samples, error))
        return false;
    for (size_t s = 0; s < count; s++) {
        point->passes += passes(self, s, &samples[s]);
        point->rejected = BL_MAX(point->rejected, samples[s].rejected);
    }
    point->is_met = point->passes >= self->samples.needed;
    for (size_t t = 0; t < self->question.target_count; t++)
        point->values[t] = deciding_value(self, &self->question.targets[t], samples);
    return true;
}

bool bl_examine(bl_examiner *self, bl_capacity_point *points, size_t count, bl_error *error)
{
    size_t each = self->samples.count, runs = count * each;
    bl_scenario *scenarios = bl_alloc(runs, sizeof *scenarios, error);
    bl_evaluation *evaluations = bl_alloc(runs, sizeof *evaluations, error);
    bool ok = scenarios && evaluations;
    for (size_t i = 0; ok && i < runs; i++)
        ok = move_to_rank(self, &self->samples.scenarios[i % each], points[i / each].rank,
                          &scenarios[i], error);
    ok = ok && bl_evaluate(&self->evaluator, scenarios, runs, evaluations, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = judge(self, evaluations + i * each, &points[i], error);
    for (size_t i = 0; scenarios && i < runs; i++)
        bl_scenario_free(&scenarios[i]);
    free(scenarios);
    free(evaluations);
    return ok;
}
