#include "app/questions/calibrate/runner.h"

#include <math.h>

/* Models that go to the evaluator together. */
typedef struct round_of_models {
    bl_model_runner *runner;
    BL_VEC(bl_model) models;
    bl_misfit *misfits; /* by model */
    bl_replay *replay;  /* NULL, or for the one model in place of its misfit */
} round_of_models;

void bl_model_runner_free(bl_model_runner *self)
{
    bl_evaluator_free(&self->evaluator);
    bl_names_free(&self->models);
    free(self->misfits.items);
}

/* A job of the record, among the experiment's. */
static size_t index_of(const bl_site_record *record, size_t job)
{
    return (size_t)(record->jobs[job].job - record->experiment->jobs.items);
}

static void keep_waits(bl_replay *replay, const bl_site_record *record, const bl_schedule *schedule)
{
    for (size_t i = 0; i < record->count; i++) {
        size_t index = index_of(record, i);
        const bl_outcome *outcome = &schedule->outcomes[index];
        bool ran = bl_outcome_ran(outcome);
        replay->waits[i] =
            ran ? bl_seconds(outcome->start - record->jobs[i].job->eligible) : (double)NAN;
        replay->turned_away += !ran;
        if (ran && record->jobs[i].part != BL_UNSCORED)
            replay->held += bl_seconds(bl_schedule_queued(schedule, index) - outcome->arrival);
    }
}

static bool receive(void *context, size_t model, bl_comparison *comparison, bl_error *error)
{
    const round_of_models *self = context;
    const bl_site_record *record = self->runner->yardstick->record;
    const bl_schedule *schedule = &comparison->runs[0].schedule;
    if (schedule->count != record->experiment->jobs.count)
        return bl_fail(error, "a rule changes which jobs are replayed");
    if (self->replay) {
        keep_waits(self->replay, record, schedule);
        return true;
    }
    size_t turned_away = 0;
    for (size_t i = 0; i < record->count; i++)
        turned_away += !bl_outcome_ran(&schedule->outcomes[index_of(record, i)]);
    return turned_away > self->runner->turned_away ||
           bl_measure_misfit(self->runner->yardstick, schedule, &self->misfits[model], error);
}

/* A model that cannot be run is merely a bad one, unless its waits are wanted. */
static bool run_round(round_of_models *self, bl_error *error)
{
    static const char *const no_metrics[] = {NULL};
    bl_model_runner *runner = self->runner;
    size_t count = self->models.count;
    bl_scenario *scenarios = bl_alloc(count, sizeof *scenarios, error);
    bl_failure *failures = bl_alloc(count, sizeof *failures, error);
    bool ok = scenarios && failures;
    for (size_t i = 0; ok && i < count; i++)
        ok = bl_scenario_override(&scenarios[i], runner->scenario, error) &&
             bl_model_apply(&self->models.items[i], runner->rules, true, &scenarios[i], error);
    bl_agenda agenda = {scenarios, count, no_metrics, receive, self, .failures = failures};
    ok = ok && bl_evaluate_agenda(&runner->evaluator, &agenda, error);
    for (size_t i = 0; scenarios && failures && i < count; i++) {
        ok =
            ok && ((!self->replay && failures[i].message) || bl_failure_check(&failures[i], error));
        bl_failure_clear(&failures[i]);
        bl_scenario_free(&scenarios[i]);
    }
    free(scenarios);
    free(failures);
    return ok;
}

static bool number_of(bl_model_runner *self, const bl_model *model, bl_name *number,
                      bl_error *error)
{
    return bl_names_intern(&self->models, (const char *)model->choices, sizeof model->choices,
                           number, error);
}

bool bl_try_models(bl_model_runner *self, bl_contender *list, size_t count, bl_error *error)
{
    static const bl_misfit UNUSABLE = {INFINITY, INFINITY, INFINITY};
    round_of_models new = {.runner = self};
    size_t known = self->misfits.count;
    bl_name number;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        list[i].model = bl_model_tidied(list[i].model, self->rules);
        ok = number_of(self, &list[i].model, &number, error) &&
             (number <= self->misfits.count || (bl_vec_push(&self->misfits, UNUSABLE, error) &&
                                                bl_vec_push(&new.models, list[i].model, error)));
    }
    if (ok && new.models.count > 0) {
        new.misfits = self->misfits.items + known;
        ok = run_round(&new, error);
    }
    for (size_t i = 0; ok && i < count; i++)
        if ((ok = number_of(self, &list[i].model, &number, error)))
            list[i].misfit = self->misfits.items[number - 1];
    free(new.models.items);
    return ok;
}

bool bl_replay_model(bl_model_runner *self, bl_model model, bl_replay *replay, bl_error *error)
{
    *replay = (bl_replay){.waits = bl_alloc(self->yardstick->record->count, sizeof(double), error)};
    return replay->waits &&
           run_round(&(round_of_models){self, {&model, 1, 1}, NULL, replay}, error);
}
