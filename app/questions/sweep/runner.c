#include "app/questions/sweep/runner.h"

#include <string.h>

#include "app/questions/evaluator/evaluator.h"
#include "app/questions/sweep/breakdown.h"
#include "app/questions/sweep/rejections.h"

enum {
    FAILURES_SHOWN = 10
};

/* The runs that are to be made. The arrays have room for all of the study's. */
typedef struct sweep {
    bl_store *store;
    size_t *runs;
    bl_scenario *scenarios;
    bl_failure *failures;
    size_t count;
} sweep;

static bool list_missing(sweep *self, const bl_study *study, bl_shard shard, bl_sweep_tally *tally,
                         bl_error *error)
{
    for (size_t run = 0; run < bl_study_runs(study); run++) {
        if (!bl_shard_has(shard, run))
            continue;
        bool is_done;
        if (!bl_store_has(self->store, run, &is_done, error))
            return false;
        tally->reused += is_done;
        if (is_done)
            continue;
        self->runs[self->count] = run;
        if (!bl_study_scenario(study, run, &self->scenarios[self->count++], error))
            return false;
    }
    return true;
}

static bool save_run(void *context, size_t index, bl_comparison *comparison, bl_error *error)
{
    const sweep *self = context;
    bl_subject subject = bl_subject_of(&comparison->experiment);
    cJSON *result = comparison->result;
    if (!bl_add_breakdown(&subject, &comparison->runs[0].schedule, result, error))
        return false;
    bl_add_rejected_set(&comparison->runs[0].schedule, result);
    if (self->store->folder &&
        !bl_result_add_sources(result, &self->scenarios[index], &self->store->inputs, error))
        return false;
    comparison->result = NULL;
    return bl_store_save(self->store, self->runs[index], result, error);
}

static bool count_outcomes(const sweep *self, bl_sweep_tally *tally, bl_error *error)
{
    const char *previous = "";
    for (size_t i = 0; i < self->count; i++) {
        const bl_failure *failure = &self->failures[i];
        tally->made += !failure->happened;
        tally->failed += failure->happened;
        const char *cause = failure->message ? failure->message : BL_OUT_OF_MEMORY;
        if (!failure->happened || tally->failures.count == FAILURES_SHOWN ||
            strcmp(cause, previous) == 0)
            continue;
        previous = cause;
        if (!bl_note(&tally->failures, error, "Run %zu failed: %s", self->runs[i] + 1, cause))
            return false;
    }
    return true;
}

bool bl_sweep(const bl_study *study, bl_store *store, bl_shard shard, size_t threads,
              const bl_progress *progress, bl_sweep_tally *tally, bl_error *error)
{
    size_t room = bl_study_runs(study);
    sweep self = {store, bl_alloc(room, sizeof *self.runs, error),
                  bl_alloc(room, sizeof *self.scenarios, error),
                  bl_alloc(room, sizeof *self.failures, error), 0};
    *tally = (bl_sweep_tally){0};
    bool ok = self.runs && self.scenarios && self.failures &&
              list_missing(&self, study, shard, tally, error);
    bl_evaluator evaluator = {threads, .progress = progress};
    bl_agenda agenda = {self.scenarios, self.count, .receive = save_run, .context = &self,
                        .failures = self.failures};
    ok = ok && (!study->log || bl_logs_lend(&evaluator.logs, &study->base, study->log, error)) &&
         bl_evaluate_agenda(&evaluator, &agenda, error) && count_outcomes(&self, tally, error);
    bl_evaluator_free(&evaluator);
    for (size_t i = 0; i < self.count; i++) {
        bl_scenario_free(&self.scenarios[i]);
        bl_failure_clear(&self.failures[i]);
    }
    free(self.runs);
    free(self.scenarios);
    free(self.failures);
    return ok;
}
