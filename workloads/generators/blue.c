/* The built-in workload. Users come in sessions and tend to repeat their last job. Each week gets
 * sessions until its budget of work is spent, and any excess comes off the next week's, so the
 * backlog stays bounded however long the workload is. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_randist.h>

#include "sim/base/random.h"
#include "sim/base/units.h"
#include "workloads/generators/blue_fit.h"
#include "workloads/generators/generator.h"

#define FIRST_MONDAY 946857600 /* 3 January 2000, 00:00 UTC */
#define RUNTIME_JITTER 0.05    /* so that two similar runs are within 10% of each other */

typedef struct blue_config {
    int64_t jobs, procs;
    double load;
} blue_config;

/* What a user is working on. */
typedef struct user_habit {
    const bl_blue_class *class; /* NULL before the user's first job */
    int32_t cores;
    bl_time limit;
    double used_share;
} user_habit;

typedef struct blue_site {
    const blue_config *config;
    bl_workload *workload;
    gsl_rng *rng;
    user_habit *habits; /* by user */
    gsl_ran_discrete_t *classes, *users, *weekdays, *hours;
    double budget; /* the processor-seconds still to be submitted this week */
} blue_site;

static bool chance(gsl_rng *rng, double probability)
{
    return gsl_rng_uniform(rng) < probability;
}

static int draw_choice(gsl_rng *rng, const bl_blue_choices choices)
{
    return choices[gsl_rng_uniform_int(rng, BL_BLUE_PARTS)];
}

/* The value at `level`, in [0, 1). */
static double quantile(const bl_blue_quantiles bounds, double level)
{
    double position = level * BL_BLUE_PARTS;
    size_t part = (size_t)position;
    return bounds[part] + (position - (double)part) * (bounds[part + 1] - bounds[part]);
}

static double draw_value(gsl_rng *rng, const bl_blue_quantiles bounds)
{
    return quantile(bounds, gsl_rng_uniform(rng));
}

static bl_time whole_seconds(double seconds)
{
    return llround(seconds) * BL_SECOND;
}

static void advance_habit(const blue_site *site, user_habit *habit)
{
    gsl_rng *rng = site->rng;
    if (!habit->class || !chance(rng, habit->class->repeat)) {
        habit->class = &bl_blue_fit.classes[gsl_ran_discrete(rng, site->classes)];
        int64_t cores = draw_choice(rng, habit->class->size) * site->config->procs / BL_BLUE_PROCS;
        habit->cores = (int32_t)BL_MAX(cores, 1);
        habit->limit = draw_choice(rng, habit->class->request_minutes) * BL_MINUTE;
    } else if (chance(rng, bl_blue_fit.similar_runtime)) {
        return;
    }
    habit->used_share = draw_value(rng, habit->class->used_share);
}

static bool submit_job(blue_site *site, size_t user, bl_time submit, bl_error *error)
{
    user_habit *habit = &site->habits[user];
    advance_habit(site, habit);
    double jitter = gsl_ran_flat(site->rng, 1 - RUNTIME_JITTER, 1 + RUNTIME_JITTER);
    bl_time runtime = whole_seconds(bl_seconds(habit->limit) * habit->used_share * jitter);
    bl_job job = {
        .submit = submit,
        .runtime = BL_MIN(BL_MAX(runtime, BL_SECOND), habit->limit),
        .limit = habit->limit,
        .wait = whole_seconds(draw_value(site->rng, habit->class->wait_seconds)),
        .cores = habit->cores,
    };
    site->budget -= job.cores * bl_seconds(job.runtime);
    bl_label name = bl_labelf("%zu", user + 1);
    return bl_names_intern(&site->workload->names.users, name.text, strlen(name.text), &job.user,
                           error) &&
           bl_generator_add(site->workload, job, habit->class->queue, error);
}

static bool add_session(blue_site *site, bl_time week_start, bl_error *error)
{
    size_t user = gsl_ran_discrete(site->rng, site->users);
    bl_time now = week_start + (bl_time)gsl_ran_discrete(site->rng, site->weekdays) * BL_DAY;
    now += (bl_time)gsl_ran_discrete(site->rng, site->hours) * BL_HOUR;
    now += whole_seconds(gsl_ran_flat(site->rng, 0, bl_seconds(BL_HOUR)));
    do {
        if (!submit_job(site, user, now, error))
            return false;
        now += whole_seconds(draw_value(site->rng, bl_blue_fit.session_gap));
    } while (chance(site->rng, bl_blue_fit.session_goes_on));
    return true;
}

static bool add_weeks(blue_site *site, bl_error *error)
{
    const blue_config *config = site->config;
    bl_jobs *jobs = &site->workload->jobs;
    double mean_work = config->load * (double)config->procs * bl_seconds(BL_WEEK);
    double variance = bl_blue_fit.weekly_spread * bl_blue_fit.weekly_spread;
    for (bl_time start = 0; jobs->count < (size_t)config->jobs; start += BL_WEEK) {
        site->budget += mean_work * gsl_ran_gamma(site->rng, 1 / variance, variance);
        while (site->budget > 0)
            if (!add_session(site, start, error))
                return false;
    }
    /* The last week is drawn whole and then cut short, so that it is as busy as any other. */
    if (!bl_jobs_sort(jobs, error))
        return false;
    jobs->count = (size_t)config->jobs;
    return true;
}

static bool populate(blue_site *site, bl_error *error)
{
    const bl_blue_statistics *fit = &bl_blue_fit;
    double *weights = bl_alloc(BL_MAX(fit->class_count, fit->user_count), sizeof *weights, error);
    if (!weights)
        return false;
    for (size_t i = 0; i < fit->class_count; i++)
        weights[i] = fit->classes[i].weight;
    site->classes = gsl_ran_discrete_preproc(fit->class_count, weights);
    for (size_t i = 0; i < fit->user_count; i++)
        weights[i] = quantile(fit->user_jobs, (double)i / (double)fit->user_count);
    site->users = gsl_ran_discrete_preproc(fit->user_count, weights);
    free(weights);
    site->weekdays = gsl_ran_discrete_preproc(BL_COUNT(fit->by_weekday), fit->by_weekday);
    site->hours = gsl_ran_discrete_preproc(BL_COUNT(fit->by_hour), fit->by_hour);
    site->habits = bl_alloc(fit->user_count, sizeof *site->habits, error);
    return (site->classes && site->users && site->weekdays && site->hours && site->habits) ||
           bl_fail_memory(error);
}

static bool generate(bl_workload *workload, const void *config, uint64_t seed, bl_error *error)
{
    bl_random random;
    blue_site site = {
        .config = config, .workload = workload, .rng = bl_random_open(&random, seed, "blue", 0)};
    workload->procs = (int32_t)site.config->procs;
    workload->epoch = FIRST_MONDAY;
    bl_gsl_init();
    bool ok = populate(&site, error) && add_weeks(&site, error);
    gsl_ran_discrete_free(site.classes);
    gsl_ran_discrete_free(site.users);
    gsl_ran_discrete_free(site.weekdays);
    gsl_ran_discrete_free(site.hours);
    free(site.habits);
    return ok;
}

static const bl_param params[] = {
    {BL_PARAM(blue_config, jobs, "jobs", INTEGER, "30000", "how many jobs"), .min = 1,
     .max = BL_JOBS_MAX},
    {BL_PARAM(blue_config, procs, "procs", INTEGER, "1152",
              "the machine's processors; job sizes scale with it"),
     .min = 1, .max = BL_CORES_MAX},
    {BL_PARAM(blue_config, load, "load", REAL, "0.77", "offered work over capacity"), .min = 0.01,
     .max = 10},
    {0},
};

const bl_generator bl_blue_generator = {
    .component = {"blue", "the built-in workload, fitted to the SDSC Blue Horizon log", params,
                  sizeof(blue_config)},
    .basis = "a model fitted to the SDSC Blue Horizon log",
    .generate = generate,
};
