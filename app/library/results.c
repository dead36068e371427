/* The library's runs and their results. */
#include <math.h>
#include <string.h>

#include "app/library/objects.h"
#include "app/library/plain_locale.h"
#include "app/measure/energy.h"
#include "app/measure/score.h"
#include "app/prepare/site/site_files.h"
#include "app/prepare/sources.h"
#include "app/questions/compare.h"
#include "app/questions/fidelity.h"

batchlab_result *bl_result_begin(const batchlab_scenario *scenario,
                                 const batchlab_workload *workload, bl_error *error)
{
    batchlab_result *result = bl_alloc(1, sizeof *result, error);
    if (result)
        result->files = &workload->files;
    if (result && bl_scenario_override(&result->scenario, &scenario->settings, error))
        return result;
    batchlab_result_free(result);
    return NULL;
}

/* A job's energy depends on its neighbours, so it is worked out for all at once. */
static bool divide_energy(batchlab_result *result, bl_error *error)
{
    const bl_comparison *comparison = &result->comparison;
    bl_subject subject = bl_subject_of(&comparison->experiment);
    bool ok = bl_vec_reserve(&result->stint_energy, comparison->run_count, error);
    for (size_t run = 0; ok && run < comparison->run_count; run++)
        ok = bl_measure_stint_energy(&subject, &comparison->runs[run].schedule,
                                     &result->stint_energy.items[result->stint_energy.count++],
                                     error);
    return ok;
}

bool bl_result_end(batchlab_result *result, bl_error *error)
{
    cJSON *tree = result->comparison.result;
    return divide_energy(result, error) && bl_comparison_add_fidelity(&result->comparison, error) &&
           bl_result_add_sources(tree, &result->scenario, result->files, error) &&
           (result->json = bl_json_print(tree, error));
}

batchlab_result *batchlab_run(const batchlab_scenario *scenario, const batchlab_workload *workload,
                              bl_error *error)
{
    locale_t hosts = bl_plain_locale_enter();
    batchlab_result *result = bl_result_begin(scenario, workload, error);
    bool ok = result && bl_default_to_site_policy(&result->scenario, error) &&
              bl_compare(&result->comparison, &result->scenario, &workload->log, NULL, error) &&
              bl_result_end(result, error);
    bl_plain_locale_leave(hosts);
    if (ok)
        return result;
    batchlab_result_free(result);
    return NULL;
}

void batchlab_result_free(batchlab_result *result)
{
    if (!result)
        return;
    bl_comparison_free(&result->comparison);
    bl_scenario_free(&result->scenario);
    for (size_t run = 0; run < result->stint_energy.count; run++)
        free(result->stint_energy.items[run]);
    free((void *)result->stint_energy.items);
    free(result->json);
    free(result);
}

const char *batchlab_result_json(const batchlab_result *result)
{
    return result->json;
}

size_t batchlab_result_runs(const batchlab_result *result)
{
    return result->comparison.run_count;
}

size_t batchlab_result_jobs(const batchlab_result *result)
{
    return result->comparison.experiment.jobs.count;
}

double batchlab_result_figure(const batchlab_result *result, size_t run, const char *path)
{
    return run < result->comparison.run_count
               ? bl_json_number(result->comparison.runs[run].metrics, path)
               : (double)NAN;
}

bool batchlab_result_job(const batchlab_result *result, size_t run, size_t job, batchlab_job *row)
{
    const bl_experiment *experiment = &result->comparison.experiment;
    if (run >= result->comparison.run_count || job >= experiment->jobs.count)
        return false;
    const bl_schedule *schedule = &result->comparison.runs[run].schedule;
    const bl_outcome *outcome = &schedule->outcomes[job];
    const bl_job *logged = &experiment->jobs.items[job];
    const bl_job_names *names = &experiment->log->names;
    bl_subject subject = bl_subject_of(experiment);
    bl_score score = bl_score_job(&subject, schedule, job);
    double if_ran = bl_outcome_ran(outcome) ? 0 : (double)NAN;
    const bl_consumption *stints = result->stint_energy.items[run];
    bl_consumption used = stints ? bl_job_consumption(schedule, stints, job) : BL_NO_CONSUMPTION;
    batchlab_job whole = {
        .size = BL_MIN(row->size, sizeof whole),
        .id = bl_names_text(&names->ids, logged->id),
        .user = bl_names_text(&names->users, logged->user),
        .account = bl_names_text(&names->accounts, logged->account),
        .queue = bl_names_text(&names->queues, logged->queue),
        .state = bl_job_state(&subject, schedule, job),
        .submit = bl_seconds(bl_submitted(&subject, schedule, job)),
        .start = if_ran + bl_seconds(outcome->start),
        .end = if_ran + bl_seconds(outcome->end),
        .wait = if_ran + score.wait,
        .limit = bl_seconds(logged->limit),
        .bounded_slowdown = if_ran + score.bounded_slowdown,
        .utility = score.delivered,
        .utility_offered = score.offered,
        .charge = score.charge,
        .cores = logged->cores,
        .gpus = logged->gpus,
        .memory = logged->memory,
        .energy_kwh = used.kwh,
        .energy_cost = bl_series_is_empty(&subject.price.series) ? (double)NAN : used.cost,
        .carbon_kg = bl_series_is_empty(&subject.carbon.series) ? (double)NAN : used.carbon_kg,
    };
    memcpy(row, &whole, whole.size);
    return true;
}
