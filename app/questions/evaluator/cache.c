/* bl_evaluate: an agenda of only those scenarios whose answers are not yet known. */
#include <string.h>

#include "app/questions/evaluator/evaluator.h"
#include "base/assert.h"
#include "base/digest.h"

/* The scenarios of one call that must be run. The arrays have room for all that were asked for. */
typedef struct misses {
    bl_evaluator *evaluator;
    bl_scenario *scenarios; /* shallow copies */
    size_t *entries;        /* their places in the cache */
    bl_failure *failures;
    size_t count;
    bool *is_listed; /* by place in the cache */
} misses;

/* Finds the scenario's place in the cache, and makes an empty one if it has none. */
static bool find_entry(bl_evaluator *evaluator, const bl_scenario *scenario, size_t *entry,
                       bl_error *error)
{
    char *identity = bl_scenario_identity(scenario, BL_OPTIONS_OF_RESULTS, NULL, error);
    if (!identity)
        return false;
    bl_digest digest = bl_digest_text(identity);
    free(identity);
    bl_name name;
    if (!bl_vec_reserve(&evaluator->cache, evaluator->cache.count + 1, error) ||
        !bl_names_intern(&evaluator->digests, digest.hex, strlen(digest.hex), &name, error))
        return false;
    if (name > evaluator->cache.count)
        evaluator->cache.items[evaluator->cache.count++] = (bl_evaluation){0};
    *entry = name - 1;
    return true;
}

static void list_if_unknown(misses *self, const bl_scenario *scenario, size_t entry)
{
    const bl_evaluation *known = &self->evaluator->cache.items[entry];
    if (known->metrics || known->failure.happened || self->is_listed[entry])
        return;
    BL_ASSERT(bl_scenario_count(scenario, "policy") == 1);
    self->is_listed[entry] = true;
    self->scenarios[self->count] = *scenario;
    self->entries[self->count++] = entry;
}

static bool keep_metrics(void *context, size_t index, bl_comparison *comparison, bl_error *error)
{
    (void)error;
    const misses *self = context;
    bl_evaluation *entry = &self->evaluator->cache.items[self->entries[index]];
    bl_run *run = &comparison->runs[0];
    for (size_t i = 0; i < run->schedule.count; i++)
        entry->rejected += run->schedule.outcomes[i].fate == BL_REJECTED &&
                           !bl_job_never_ran(&run->schedule.jobs[i]);
    entry->metrics = run->metrics;
    run->metrics = NULL;
    return true;
}

/* A lack of memory says nothing about a scenario, so it is passed on and not remembered. */
static bool run_misses(misses *self, bl_error *error)
{
    bl_agenda agenda = {self->scenarios, self->count, self->evaluator->wanted,
                        keep_metrics,    self,        .failures = self->failures};
    bool ok = bl_evaluate_agenda(self->evaluator, &agenda, error);
    for (size_t i = 0; i < self->count; i++)
        if (self->failures[i].message)
            self->evaluator->cache.items[self->entries[i]].failure = self->failures[i];
        else if (self->failures[i].happened)
            ok = bl_fail_memory(error);
    return ok;
}

bool bl_evaluate(bl_evaluator *evaluator, const bl_scenario *scenarios, size_t count,
                 bl_evaluation *evaluations, bl_error *error)
{
    size_t *entries = bl_alloc(count, sizeof *entries, error);
    misses self = {evaluator, bl_alloc(count, sizeof *self.scenarios, error),
                   bl_alloc(count, sizeof *self.entries, error),
                   bl_alloc(count, sizeof *self.failures, error),
                   .is_listed = bl_alloc(evaluator->cache.count + count, sizeof(bool), error)};
    bool ok = entries && self.scenarios && self.entries && self.failures && self.is_listed;
    for (size_t i = 0; ok && i < count; i++)
        if ((ok = find_entry(evaluator, &scenarios[i], &entries[i], error)))
            list_if_unknown(&self, &scenarios[i], entries[i]);
    ok = ok && run_misses(&self, error);
    for (size_t i = 0; ok && i < count; i++)
        evaluations[i] = evaluator->cache.items[entries[i]];
    free(entries);
    free(self.scenarios);
    free(self.entries);
    free(self.failures);
    free(self.is_listed);
    return ok;
}
