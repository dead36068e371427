#include "app/questions/sweep/runner.h"

#include <pthread.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/comparison.h"
#include "app/questions/sweep/breakdown.h"

enum {
    FAILURES_SHOWN = 10
};

/* A log is read by the first run that needs it and freed by the last. */
typedef struct shared_log {
    pthread_mutex_t lock;
    size_t users;
    bool tried;
    char *failure;
    bl_workload *workload;
} shared_log;

typedef struct task {
    size_t run;
    bl_name log;
    char *failure;
    bool ok;
} task;

typedef struct sweep {
    const bl_study *study;
    bl_store *store;
    BL_VEC(task) tasks; /* by log, so that few logs are in memory at once */
    bl_names log_keys;
    shared_log *logs;
    const bl_progress *progress;
    pthread_mutex_t lock; /* over `finished` and the progress report */
    size_t finished;
} sweep;

/* Runs with equal keys have the same log, before any window is cut. */
static bool name_log(sweep *self, const bl_scenario *scenario, bl_name *log, bl_error *error)
{
    bool is_generated = bl_scenario_count(scenario, "log") == 0;
    cJSON *identity = cJSON_CreateObject();
    bl_scenario_to_json(scenario, BL_OPTIONS_LOG | (is_generated ? BL_OPTIONS_SEED : 0), identity);
    for (const char *const *window = BL_CHOICES("first", "from", "until"); *window; window++)
        cJSON_DeleteItemFromObject(bl_json_at(identity, "scenario"), *window);
    char *key = bl_json_print(identity, error);
    bool ok = key && bl_names_intern(&self->log_keys, key, strlen(key), log, error);
    free(key);
    cJSON_Delete(identity);
    return ok;
}

static int by_log(const void *left, const void *right)
{
    const task *a = left, *b = right;
    return a->log != b->log ? BL_COMPARE(a->log, b->log) : BL_COMPARE(a->run, b->run);
}

static bool plan_task(sweep *self, size_t run, bl_error *error)
{
    bl_scenario scenario;
    task planned = {.run = run};
    bool ok = bl_study_scenario(self->study, run, &scenario, error) &&
              name_log(self, &scenario, &planned.log, error) &&
              bl_vec_push(&self->tasks, planned, error);
    bl_scenario_free(&scenario);
    return ok;
}

static bool plan_tasks(sweep *self, bl_shard shard, bl_sweep_tally *tally, bl_error *error)
{
    for (size_t run = 0; run < bl_study_runs(self->study); run++) {
        if (!bl_shard_has(shard, run))
            continue;
        bool is_done;
        if (!bl_store_has(self->store, run, &is_done, error) ||
            (!is_done && !plan_task(self, run, error)))
            return false;
        tally->reused += is_done;
    }
    bl_sort(self->tasks.items, self->tasks.count, sizeof(task), by_log);
    self->logs = bl_alloc(bl_names_count(&self->log_keys), sizeof *self->logs, error);
    for (size_t i = 0; self->logs && i < self->tasks.count; i++)
        if (self->logs[self->tasks.items[i].log].users++ == 0)
            pthread_mutex_init(&self->logs[self->tasks.items[i].log].lock, NULL);
    return self->logs != NULL;
}

static const bl_workload *borrow_log(shared_log *log, const bl_scenario *scenario, bl_error *error)
{
    pthread_mutex_lock(&log->lock);
    if (!log->tried) {
        log->workload = bl_alloc(1, sizeof *log->workload, error);
        if (log->workload && !bl_input_load(scenario, log->workload, error)) {
            free(log->workload);
            log->workload = NULL;
            log->failure = strdup(error->message);
        }
    }
    log->tried = true;
    pthread_mutex_unlock(&log->lock);
    if (!log->workload)
        bl_error_set(error, "%s", log->failure ? log->failure : BL_OUT_OF_MEMORY);
    return log->workload;
}

static void return_log(shared_log *log)
{
    pthread_mutex_lock(&log->lock);
    bool was_last = --log->users == 0;
    pthread_mutex_unlock(&log->lock);
    if (!was_last)
        return;
    if (log->workload)
        bl_workload_free(log->workload);
    free(log->workload);
    free(log->failure);
    pthread_mutex_destroy(&log->lock);
}

static bool run_and_save(sweep *self, size_t run, const bl_scenario *scenario,
                         const bl_workload *log, bl_error *error)
{
    bl_comparison comparison;
    bool ok = bl_compare(&comparison, scenario, log, NULL, error) &&
              bl_add_breakdown(&comparison.experiment, &comparison.runs[0].schedule,
                               comparison.result, error);
    if (ok) {
        ok = bl_store_save(self->store, run, comparison.result, error);
        comparison.result = NULL;
    }
    bl_comparison_free(&comparison);
    return ok;
}

static void do_task(void *context, size_t index)
{
    sweep *self = context;
    task *mine = &self->tasks.items[index];
    bl_error error;
    bl_scenario scenario;
    const bl_workload *log = bl_study_scenario(self->study, mine->run, &scenario, &error)
                                 ? borrow_log(&self->logs[mine->log], &scenario, &error)
                                 : NULL;
    mine->ok = log && run_and_save(self, mine->run, &scenario, log, &error);
    mine->failure = mine->ok ? NULL : strdup(error.message);
    return_log(&self->logs[mine->log]);
    bl_scenario_free(&scenario);
    pthread_mutex_lock(&self->lock);
    self->finished++;
    if (self->progress)
        self->progress->report(self->progress->context,
                               (double)self->finished / (double)self->tasks.count);
    pthread_mutex_unlock(&self->lock);
}

static bool count_outcomes(const sweep *self, bl_sweep_tally *tally, bl_error *error)
{
    const char *previous = "";
    for (const task *done = self->tasks.items; done && done < self->tasks.items + self->tasks.count;
         done++) {
        tally->made += done->ok;
        tally->failed += !done->ok;
        const char *cause = done->failure ? done->failure : BL_OUT_OF_MEMORY;
        if (done->ok || tally->failures.count == FAILURES_SHOWN || strcmp(cause, previous) == 0)
            continue;
        previous = cause;
        if (!bl_note(&tally->failures, error, "Run %zu failed: %s", done->run + 1, cause))
            return false;
    }
    return true;
}

bool bl_sweep(const bl_study *study, bl_store *store, bl_shard shard, size_t threads,
              const bl_progress *progress, bl_sweep_tally *tally, bl_error *error)
{
    sweep self = {
        .study = study, .store = store, .progress = progress, .lock = PTHREAD_MUTEX_INITIALIZER};
    *tally = (bl_sweep_tally){0};
    bool ok = plan_tasks(&self, shard, tally, error);
    if (ok)
        bl_parallel_for(self.tasks.count, threads, do_task, &self);
    ok = ok && count_outcomes(&self, tally, error);
    for (size_t i = 0; i < self.tasks.count; i++)
        free(self.tasks.items[i].failure);
    free(self.tasks.items);
    free(self.logs);
    bl_names_free(&self.log_keys);
    return ok;
}
