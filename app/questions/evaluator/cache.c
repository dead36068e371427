/* bl_evaluate: an agenda of only those scenarios whose answers are not yet known. */
#include <string.h>

#include "app/questions/evaluator/evaluator.h"
#include "app/questions/evaluator/run_files.h"
#include "base/assert.h"

typedef struct miss {
    size_t entry; /* its place in the cache */
    bl_digest key;
    bool was_lost; /* it ran, but its file could not be written */
} miss;

/* The scenarios of one call that must be run. The arrays have room for all that were asked for. */
typedef struct misses {
    bl_evaluator *evaluator;
    const bl_gauge *gauge;
    bl_scenario *scenarios; /* shallow copies */
    miss *list;
    bl_failure *failures;
    size_t count;
    bool *is_listed; /* by place in the cache */
} misses;

/* Only a key that outlasts the process needs the inputs' contents, which a pipe could not give. */
static bool make_key(const misses *self, const bl_scenario *scenario, bl_digest *key,
                     bl_error *error)
{
    cJSON *identity;
    if (self->evaluator->folder) {
        identity = bl_run_identity(scenario, &self->evaluator->inputs, error);
        if (!identity)
            return false;
    } else {
        identity = cJSON_CreateObject();
        bl_scenario_to_json(scenario, BL_OPTIONS_OF_RESULTS, identity);
    }
    bl_json_add_text(identity, "gauge", self->gauge->name);
    bool ok = bl_run_key(identity, key, error);
    cJSON_Delete(identity);
    return ok;
}

/* Finds the key's place in the cache, and makes an empty one if it has none. */
static bool find_entry(bl_evaluator *evaluator, miss *sought, bl_error *error)
{
    bl_name name;
    if (!bl_vec_reserve(&evaluator->cache, evaluator->cache.count + 1, error) ||
        !bl_names_intern(&evaluator->digests, sought->key.hex, strlen(sought->key.hex), &name,
                         error))
        return false;
    if (name > evaluator->cache.count)
        evaluator->cache.items[evaluator->cache.count++] = (bl_evaluation){0};
    sought->entry = name - 1;
    return true;
}

static bool load(const char *folder, const bl_digest *key, bl_evaluation *entry, bl_error *error)
{
    cJSON *file;
    if (!bl_run_file_read(folder, key, &file, error))
        return false;
    double rejected = bl_json_number(file, "rejected");
    if (rejected >= 0 && rejected <= BL_JOBS_MAX && cJSON_IsObject(bl_json_at(file, "metrics")))
        *entry =
            (bl_evaluation){.metrics = cJSON_DetachItemFromObjectCaseSensitive(file, "metrics"),
                            .rejected = (size_t)rejected};
    cJSON_Delete(file);
    return true;
}

static bool save(const char *folder, const bl_digest *key, const bl_evaluation *entry,
                 bl_error *error)
{
    cJSON *file = cJSON_CreateObject();
    bl_json_add_number(file, "rejected", (double)entry->rejected);
    bl_json_add(file, "metrics", cJSON_Duplicate(entry->metrics, true));
    bool ok = bl_run_file_write(folder, key, file, error);
    cJSON_Delete(file);
    return ok;
}

static bool list_if_unknown(misses *self, const bl_scenario *scenario, size_t *entry,
                            bl_error *error)
{
    bl_evaluator *evaluator = self->evaluator;
    miss sought = {0};
    if (!make_key(self, scenario, &sought.key, error) || !find_entry(evaluator, &sought, error))
        return false;
    *entry = sought.entry;
    bl_evaluation *known = &evaluator->cache.items[*entry];
    if (known->metrics || known->failure.happened || self->is_listed[*entry])
        return true;
    if (evaluator->folder && !load(evaluator->folder, &sought.key, known, error))
        return false;
    if (known->metrics)
        return true;
    BL_ASSERT(bl_scenario_count(scenario, "policy") == 1);
    self->is_listed[*entry] = true;
    self->scenarios[self->count] = *scenario;
    self->list[self->count++] = sought;
    return true;
}

static bool keep_metrics(void *context, size_t index, bl_comparison *comparison, bl_error *error)
{
    const misses *self = context;
    miss *mine = &self->list[index];
    bl_evaluation *entry = &self->evaluator->cache.items[mine->entry];
    bl_run *run = &comparison->runs[0];
    if (self->gauge->measure && !self->gauge->measure(self->gauge->context, comparison, error))
        return false;
    entry->rejected = bl_run_rejected(run);
    entry->metrics = run->metrics;
    run->metrics = NULL;
    const char *folder = self->evaluator->folder;
    mine->was_lost = folder && !save(folder, &mine->key, entry, error);
    return !mine->was_lost;
}

/* A lack of memory or of disk says nothing about a scenario, so it is passed on and not remembered.
 */
static bool run_misses(misses *self, bl_error *error)
{
    bl_agenda agenda = {self->scenarios, self->count, self->gauge->wanted,
                        keep_metrics,    self,        .failures = self->failures};
    bool ok = bl_evaluate_agenda(self->evaluator, &agenda, error);
    for (size_t i = 0; i < self->count; i++) {
        bl_failure *failure = &self->failures[i];
        if (failure->message && !self->list[i].was_lost) {
            self->evaluator->cache.items[self->list[i].entry].failure = *failure;
        } else {
            ok = ok && bl_failure_check(failure, error);
            bl_failure_clear(failure);
        }
    }
    return ok;
}

bool bl_evaluate_with(bl_evaluator *evaluator, const bl_gauge *gauge, const bl_scenario *scenarios,
                      size_t count, bl_evaluation *evaluations, bl_error *error)
{
    size_t *entries = bl_alloc(count, sizeof *entries, error);
    misses self = {evaluator,
                   gauge,
                   bl_alloc(count, sizeof *self.scenarios, error),
                   bl_alloc(count, sizeof *self.list, error),
                   bl_alloc(count, sizeof *self.failures, error),
                   .is_listed = bl_alloc(evaluator->cache.count + count, sizeof(bool), error)};
    bool ok = entries && self.scenarios && self.list && self.failures && self.is_listed;
    for (size_t i = 0; ok && i < count; i++)
        ok = list_if_unknown(&self, &scenarios[i], &entries[i], error);
    evaluator->recalled += count - self.count;
    ok = ok && run_misses(&self, error);
    for (size_t i = 0; ok && i < count; i++)
        evaluations[i] = evaluator->cache.items[entries[i]];
    free(entries);
    free(self.scenarios);
    free(self.list);
    free(self.failures);
    free(self.is_listed);
    return ok;
}

bool bl_evaluate(bl_evaluator *evaluator, const bl_scenario *scenarios, size_t count,
                 bl_evaluation *evaluations, bl_error *error)
{
    return bl_evaluate_with(evaluator, &(bl_gauge){"", .wanted = evaluator->wanted}, scenarios,
                            count, evaluations, error);
}
