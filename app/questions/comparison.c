#include "app/questions/comparison.h"

#include <pthread.h>

#include "app/measure/statistics.h"
#include "app/prepare/input.h"
#include "app/questions/caveats.h"

typedef struct task {
    struct team *team;
    double done;
    bool ok;
    bl_error error;
} task;

typedef struct team {
    bl_comparison *comparison;
    const bl_progress *progress;
    pthread_mutex_t lock; /* over `done` and the progress report */
    task *tasks;
} team;

/* The slowest run decides when the comparison ends, so it is the one to show. */
static void report_progress(void *context, double share)
{
    task *reporter = context;
    team *all = reporter->team;
    pthread_mutex_lock(&all->lock);
    reporter->done = share;
    for (size_t i = 0; i < all->comparison->run_count; i++)
        if (all->tasks[i].done > 0)
            share = BL_MIN(share, all->tasks[i].done);
    all->progress->report(all->progress->context, share);
    pthread_mutex_unlock(&all->lock);
}

static void run_task(void *context, size_t turn)
{
    team *all = context;
    bl_comparison *comparison = all->comparison;
    /* Lists tend to end with the costliest policy, which should not be left until last. */
    size_t index = comparison->run_count - 1 - turn;
    task *mine = &all->tasks[index];
    mine->team = all;
    bl_progress progress = {report_progress, mine};
    const char *policy = bl_scenario_value(comparison->experiment.scenario, "policy", index);
    mine->ok = bl_run_policy(&comparison->runs[index], &comparison->experiment, policy,
                             all->progress ? &progress : NULL, &mine->error);
    pthread_mutex_lock(&all->lock);
    mine->done = 1;
    pthread_mutex_unlock(&all->lock);
}

static bool run_all(bl_comparison *self, const bl_progress *progress, bl_error *error)
{
    team all = {self, progress, PTHREAD_MUTEX_INITIALIZER,
                bl_alloc(self->run_count, sizeof(task), error)};
    if (!all.tasks)
        return false;
    bl_parallel_for(self->run_count, (size_t)self->experiment.options.threads, run_task, &all);
    size_t failed = 0;
    while (failed < self->run_count && all.tasks[failed].ok)
        failed++;
    if (failed < self->run_count)
        *error = all.tasks[failed].error;
    free(all.tasks);
    return failed == self->run_count;
}

bool bl_comparison_finish(bl_comparison *self, bl_error *error)
{
    const bl_experiment *experiment = &self->experiment;
    self->result = bl_result_create(experiment->scenario, BL_OPTIONS_OF_RESULTS, experiment->log);
    bl_experiment_to_json(experiment, self->result);
    bl_range measured = experiment->measured;
    if (!bl_add_recorded_waits(self->result,
                               measured.count ? experiment->jobs.items + measured.first : NULL,
                               measured.count, error))
        return false;
    cJSON *runs = bl_json_add_array(self->result, "runs");
    for (size_t i = 0; i < self->run_count; i++) {
        if (!bl_note_caveats(self, &self->runs[i], error))
            return false;
        bl_json_add(runs, NULL, cJSON_Duplicate(self->runs[i].figures, true));
    }
    bl_result_add_notes(self->result, &experiment->notes);
    return bl_json_check(self->result, error);
}

bool bl_comparison_begin(bl_comparison *self, const bl_scenario *scenario, const bl_workload *log,
                         size_t runs, bl_error *error)
{
    *self = (bl_comparison){.runs = bl_alloc(runs, sizeof(bl_run), error)};
    self->run_count = self->runs ? runs : 0;
    return self->runs && bl_experiment_init(&self->experiment, scenario, log, error);
}

bool bl_compare(bl_comparison *self, const bl_scenario *scenario, const bl_workload *log,
                const bl_progress *progress, bl_error *error)
{
    return bl_comparison_begin(self, scenario, log, bl_scenario_count(scenario, "policy"), error) &&
           run_all(self, progress, error) && bl_comparison_finish(self, error);
}

void bl_comparison_free(bl_comparison *self)
{
    for (size_t i = 0; i < self->run_count; i++)
        bl_run_free(&self->runs[i]);
    free(self->runs);
    bl_experiment_free(&self->experiment);
    cJSON_Delete(self->result);
    *self = (bl_comparison){0};
}
