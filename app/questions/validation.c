#include "app/questions/validation.h"

#include <math.h>

#include "app/measure/groups.h"
#include "app/measure/moving_wait.h"
#include "app/measure/statistics.h"
#include "app/prepare/recorded.h"
#include "app/prepare/site/site_files.h"
#include "app/questions/compare.h"
#include "app/questions/fidelity.h"
#include "app/questions/verdict.h"
#include "app/scenario/recorded_policy.h"

enum {
    UTILIZATION_STEPS = 72
};

/* The waits, in seconds, of some jobs that ran both in the log and in the replay. */
typedef struct pairs {
    const bl_comparison *comparison;
    double *recorded, *simulated; /* with room for every measured job */
    size_t count;
} pairs;

static bool ran_in_both(const bl_comparison *comparison, size_t job)
{
    return bl_outcome_ran(&comparison->runs[BL_RECORDED_RUN].schedule.outcomes[job]) &&
           bl_outcome_ran(&comparison->runs[BL_SIMULATED_RUN].schedule.outcomes[job]);
}

static void pair_job(pairs *self, size_t index)
{
    if (!ran_in_both(self->comparison, index))
        return;
    const bl_job *job = &self->comparison->experiment.jobs.items[index];
    bl_time start = self->comparison->runs[BL_SIMULATED_RUN].schedule.outcomes[index].start;
    self->recorded[self->count] = bl_seconds(job->wait);
    self->simulated[self->count++] = bl_seconds(start - job->eligible);
}

static void pair_all(pairs *self)
{
    bl_range measured = self->comparison->experiment.measured;
    self->count = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        pair_job(self, i);
}

/* It sorts the two sides apart, so the waits are no longer paired afterwards. */
static void add_waits(pairs *self, const char *name, cJSON *row)
{
    bl_json_add_text(row, "name", name);
    bl_json_add_number(row, "jobs", (double)self->count);
    const cJSON *recorded = bl_add_distribution(row, "recorded", self->recorded, self->count),
                *simulated = bl_add_distribution(row, "simulated", self->simulated, self->count),
                *metric;
    cJSON *relative = bl_json_add_object(row, "relative_error");
    cJSON_ArrayForEach (metric, recorded) {
        double real = bl_json_number(recorded, metric->string),
               replayed = bl_json_number(simulated, metric->string);
        bl_json_add_number(relative, metric->string, replayed == real ? 0 : replayed / real - 1);
    }
}

static bool add_groups(pairs *self, bl_grouping by, cJSON *list, bl_error *error)
{
    const bl_experiment *experiment = &self->comparison->experiment;
    bl_groups groups;
    bool ok = bl_groups_init(&groups, by, experiment->jobs.items, experiment->measured,
                             &experiment->log->names, error);
    for (size_t g = 0; ok && g < groups.count; g++) {
        self->count = 0;
        for (size_t m = groups.starts[g]; m < groups.starts[g + 1]; m++)
            pair_job(self, groups.members[m]);
        bl_label room;
        if (self->count > 0)
            add_waits(self, bl_group_name(&groups, g, &room), bl_json_add_object(list, NULL));
    }
    bl_groups_free(&groups);
    return ok;
}

static void add_job_errors(pairs *self, cJSON *object)
{
    double within_minute = 0, within_tenth = 0, *errors = self->simulated;
    pair_all(self);
    for (size_t i = 0; i < self->count; i++) {
        errors[i] = fabs(self->simulated[i] - self->recorded[i]);
        within_minute += errors[i] <= 60;
        within_tenth += errors[i] <= self->recorded[i] / 10;
    }
    bl_add_distribution(object, "absolute", errors, self->count);
    bl_json_add_number(object, "within_minute", within_minute / (double)self->count);
    bl_json_add_number(object, "within_tenth", within_tenth / (double)self->count);
}

/* Measured jobs that started before one that had arrived before them. */
static double count_overtakers(const bl_comparison *comparison, size_t run)
{
    bl_range measured = comparison->experiment.measured;
    bl_time latest = 0;
    double count = 0;
    for (size_t i = 0; i < measured.first + measured.count; i++) {
        if (!ran_in_both(comparison, i))
            continue;
        bl_time start = comparison->runs[run].schedule.outcomes[i].start;
        count += i >= measured.first && start < latest;
        latest = BL_MAX(latest, start);
    }
    return count;
}

static void add_backfilling(const bl_comparison *comparison, double jobs, cJSON *object)
{
    bl_range measured = comparison->experiment.measured;
    double flagged = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        flagged += ran_in_both(comparison, i) &&
                   comparison->experiment.jobs.items[i].flags & BL_JOB_BACKFILLED;
    bl_json_add_number(object, "recorded", count_overtakers(comparison, BL_RECORDED_RUN) / jobs);
    bl_json_add_number(object, "simulated", count_overtakers(comparison, BL_SIMULATED_RUN) / jobs);
    bl_json_add_number(object, "flagged", flagged > 0 ? flagged / jobs : (double)NAN);
}

/* Adds to each step the fraction of the machine's cores in use. */
static void spread_use(const bl_experiment *experiment, const bl_schedule *schedule, bl_time start,
                       bl_time step, double *fractions)
{
    double capacity = (double)step * experiment->site.machine.cores;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        bl_time end = BL_MIN(stint.end - start, step * UTILIZATION_STEPS);
        for (bl_time from = BL_MAX(stint.start - start, 0), to; from < end; from = to) {
            to = BL_MIN(end, (from / step + 1) * step);
            fractions[from / step] += (double)(to - from) * stint.amount.cores / capacity;
        }
    }
}

/* From the first measured job's arrival to the last one's start, as the machine then drains. */
static void add_utilization(const bl_comparison *comparison, cJSON *object)
{
    const bl_experiment *experiment = &comparison->experiment;
    bl_range measured = experiment->measured;
    bl_time start = experiment->jobs.items[measured.first].eligible, end = start + 1;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        if (!bl_job_never_ran(&experiment->jobs.items[i]))
            end = BL_MAX(end, comparison->runs[BL_RECORDED_RUN].schedule.outcomes[i].start);
    bl_time step = (end - start + UTILIZATION_STEPS - 1) / UTILIZATION_STEPS;
    double recorded[UTILIZATION_STEPS] = {0}, simulated[UTILIZATION_STEPS] = {0};
    spread_use(experiment, &comparison->runs[BL_RECORDED_RUN].schedule, start, step, recorded);
    spread_use(experiment, &comparison->runs[BL_SIMULATED_RUN].schedule, start, step, simulated);

    double recorded_sum = 0, simulated_sum = 0, gaps = 0, peak = 0;
    cJSON *series = bl_json_add_array(object, "series");
    for (int i = 0; i < UTILIZATION_STEPS; i++) {
        cJSON *point = bl_json_add_object(series, NULL);
        bl_json_add_number(point, "time", bl_seconds(start + i * step));
        bl_json_add_number(point, "recorded", recorded[i]);
        bl_json_add_number(point, "simulated", simulated[i]);
        recorded_sum += recorded[i];
        simulated_sum += simulated[i];
        gaps += fabs(recorded[i] - simulated[i]);
        peak = BL_MAX(peak, recorded[i]);
    }
    bl_json_add_number(object, "step", bl_seconds(step));
    bl_json_add_number(object, "recorded", recorded_sum / UTILIZATION_STEPS);
    bl_json_add_number(object, "simulated", simulated_sum / UTILIZATION_STEPS);
    bl_json_add_number(object, "recorded_peak", peak);
    bl_json_add_number(object, "mean_gap", gaps / UTILIZATION_STEPS);
}

/* Measured jobs, but for those that the log shows cancelled, which have no wait to compare. */
static size_t count_that_ran(const bl_experiment *experiment)
{
    bl_range measured = experiment->measured;
    bl_job_set jobs = {.items = experiment->jobs.items + measured.first, .count = measured.count};
    return measured.count - bl_job_set_count_never_ran(&jobs);
}

static bool add_moving_error(const bl_comparison *comparison, cJSON *object, bl_error *error)
{
    bl_range measured = comparison->experiment.measured;
    const bl_job *jobs = comparison->experiment.jobs.items;
    const bl_outcome *outcomes = comparison->runs[BL_SIMULATED_RUN].schedule.outcomes;
    bl_daily_waits days = {0};
    bool ok = true;
    for (size_t i = measured.first; ok && i < measured.first + measured.count; i++)
        ok = !ran_in_both(comparison, i) ||
             bl_daily_waits_add(&days, jobs[i].eligible - jobs[measured.first].eligible,
                                bl_seconds(jobs[i].wait),
                                bl_seconds(outcomes[i].start - jobs[i].eligible), error);
    bl_json_add_number(object, "moving_error", bl_moving_error(&days, BL_MOVING_DAYS));
    free(days.items);
    return ok;
}

static bool add_metrics(pairs *self, cJSON *object, bl_error *error)
{
    const bl_comparison *comparison = self->comparison;
    pair_all(self);
    if (self->count == 0)
        return bl_fail(error, "no job with a recorded wait ran in the replay; check that --machine "
                              "or --procs describes the log's machine");
    bl_json_add_text(object, "policy", bl_spec_name(&comparison->runs[BL_SIMULATED_RUN].policy));
    bl_json_add_number(object, "unpaired_jobs",
                       (double)(count_that_ran(&comparison->experiment) - self->count));
    add_waits(self, "all", bl_json_add_object(object, "wait"));
    add_job_errors(self, bl_json_add_object(object, "job_error"));
    add_backfilling(comparison, (double)self->count, bl_json_add_object(object, "backfilled"));
    add_utilization(comparison, bl_json_add_object(object, "utilization"));
    cJSON *by = bl_json_add_object(object, "by");
    return add_moving_error(comparison, object, error) &&
           add_groups(self, BL_BY_QUEUE, bl_json_add_array(by, "queue"), error) &&
           add_groups(self, BL_BY_SIZE, bl_json_add_array(by, "size"), error) &&
           add_groups(self, BL_BY_ACCOUNT, bl_json_add_array(by, "account"), error);
}

static bool add_validation(bl_comparison *comparison, bl_error *error)
{
    size_t count = comparison->experiment.measured.count;
    double *waits = bl_alloc(2 * count, sizeof *waits, error);
    if (!waits)
        return false;
    cJSON *object = bl_json_add_object(comparison->result, "validation");
    bool ok = add_metrics(&(pairs){comparison, waits, waits + count, 0}, object, error) &&
              bl_json_check(comparison->result, error) &&
              bl_add_verdict(object, bl_advise_calibrating(&comparison->experiment).text, error);
    free(waits);
    return ok && bl_json_check(comparison->result, error);
}

/* `recorded` may be among the policies already, as it is in a saved result. */
static bool choose_policies(bl_scenario *scenario, bl_error *error)
{
    bl_scenario chosen = {0};
    bool ok = bl_default_to_site_policy(scenario, error) &&
              bl_scenario_set(&chosen, "policy", BL_RECORDED, error);
    const char *policy;
    for (size_t i = 0; ok && (policy = bl_scenario_value(scenario, "policy", i)); i++)
        ok = bl_is_recorded(policy) || bl_scenario_set(&chosen, "policy", policy, error);
    if (ok && chosen.count != 2)
        ok = bl_fail(error, "validate takes one simulated policy; for several, use `batchlab "
                            "compare` with --policy recorded");
    ok = ok && bl_scenario_override(scenario, &chosen, error);
    bl_scenario_free(&chosen);
    return ok;
}

bool bl_validate(bl_comparison *comparison, bl_scenario *scenario, const bl_workload *log,
                 const bl_progress *progress, bl_error *error)
{
    *comparison = (bl_comparison){0};
    if (bl_scenario_options(scenario).feedback)
        return bl_fail(error, "validate needs the log's own submission times, which --feedback "
                              "moves; leave --feedback out");
    bool starts_warm =
        bl_scenario_count(scenario, "from") && !bl_scenario_count(scenario, "warm-start");
    return bl_require_waits(log->jobs.items, log->jobs.count, "validate", error) &&
           choose_policies(scenario, error) &&
           (!starts_warm || bl_scenario_set(scenario, "warm-start", "yes", error)) &&
           bl_compare(comparison, scenario, log, progress, error) &&
           add_validation(comparison, error);
}
