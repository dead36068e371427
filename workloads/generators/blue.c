/* The built-in workload. Users come in sessions and tend to repeat their last job. Each week gets
 * sessions until its budget of work is spent, and any excess comes off the next week's, so the
 * backlog stays bounded however long the workload is. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "base/units.h"
#include "base/weights.h"
#include "workloads/generators/blue_fit.h"
#include "workloads/generators/generator.h"

#define FIRST_MONDAY 946857600 /* 3 January 2000, 00:00 UTC */
#define SEASON_WEEKS 6         /* busy and quiet weeks even out over this many */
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
    double used_fraction;
} user_habit;

/* Jobs of one user, whose submit times count from 0 until the session is given its start. */
typedef struct blue_session {
    size_t first, end;
} blue_session;

typedef struct blue_site {
    const blue_config *config;
    bl_workload *workload;
    gsl_rng *rng;
    user_habit *habits; /* by user */
    gsl_ran_discrete_t *first_classes, *next_classes, *users, *weekdays, *hours;
    BL_VEC(blue_session) sessions; /* this week's */
    double budget;                 /* the processor-seconds still to be submitted this week */
} blue_site;

static bool chance(gsl_rng *rng, double probability)
{
    return gsl_rng_uniform(rng) < probability;
}

static int draw_choice(gsl_rng *rng, const bl_blue_choices choices)
{
    return choices[gsl_rng_uniform_int(rng, BL_BLUE_PARTS)];
}

static double draw_value(gsl_rng *rng, const bl_blue_quantiles bounds)
{
    size_t part = gsl_rng_uniform_int(rng, BL_BLUE_PARTS);
    return gsl_ran_flat(rng, bounds[part], bounds[part + 1]);
}

static bl_time whole_seconds(double seconds)
{
    return llround(seconds) * BL_SECOND;
}

static void advance_habit(const blue_site *site, user_habit *habit)
{
    gsl_rng *rng = site->rng;
    if (!habit->class || !chance(rng, habit->class->repeat)) {
        const gsl_ran_discrete_t *classes = habit->class ? site->next_classes : site->first_classes;
        habit->class = &bl_blue_fit.classes[gsl_ran_discrete(rng, classes)];
        int64_t cores = draw_choice(rng, habit->class->size) * site->config->procs / BL_BLUE_PROCS;
        habit->cores = (int32_t)BL_MAX(cores, 1);
        habit->limit = draw_choice(rng, habit->class->request_minutes) * BL_MINUTE;
    } else if (chance(rng, bl_blue_fit.similar_runtime)) {
        return;
    }
    habit->used_fraction = draw_value(rng, habit->class->used_fraction);
}

static bool submit_job(blue_site *site, size_t user, bl_time submit, bl_error *error)
{
    user_habit *habit = &site->habits[user];
    advance_habit(site, habit);
    double jitter = gsl_ran_flat(site->rng, 1 - RUNTIME_JITTER, 1 + RUNTIME_JITTER);
    bl_time runtime = whole_seconds(bl_seconds(habit->limit) * habit->used_fraction * jitter);
    bl_job job = {
        .submit = submit,
        .runtime = BL_MIN(BL_MAX(runtime, BL_SECOND), habit->limit),
        .limit = habit->limit,
        .wait = whole_seconds(draw_value(site->rng, habit->class->wait_seconds)),
        .cores = habit->cores,
    };
    site->budget -= job.cores * bl_seconds(job.runtime);
    bl_label name = bl_exact_integer((int64_t)user + 1);
    return bl_names_intern(&site->workload->names.users, name.text, strlen(name.text), &job.user,
                           error) &&
           bl_generator_add(site->workload, job, habit->class->queue, error);
}

static bool add_session(blue_site *site, bl_error *error)
{
    size_t user = gsl_ran_discrete(site->rng, site->users);
    blue_session session = {.first = site->workload->jobs.count};
    bl_time now = 0;
    do {
        if (!submit_job(site, user, now, error))
            return false;
        now += whole_seconds(draw_value(site->rng, bl_blue_fit.session_gap));
    } while (chance(site->rng, bl_blue_fit.session_goes_on));
    session.end = site->workload->jobs.count;
    return bl_vec_push(&site->sessions, session, error);
}

static bl_time draw_time_of_week(const blue_site *site)
{
    bl_time time = (bl_time)gsl_ran_discrete(site->rng, site->weekdays) * BL_DAY;
    time += (bl_time)gsl_ran_discrete(site->rng, site->hours) * BL_HOUR;
    return time + whole_seconds(gsl_ran_flat(site->rng, 0, bl_seconds(BL_HOUR)));
}

static int compare_times(const void *a, const void *b)
{
    return BL_COMPARE(*(const bl_time *)a, *(const bl_time *)b);
}

/* Sessions start in the order they were drawn in, which is the order of each user's habits. */
static bool place_sessions(const blue_site *site, bl_time week_start, bl_error *error)
{
    size_t count = site->sessions.count;
    bl_time *starts = bl_alloc(count, sizeof *starts, error);
    if (!starts)
        return false;
    for (size_t i = 0; i < count; i++)
        starts[i] = week_start + draw_time_of_week(site);
    bl_sort(starts, count, sizeof *starts, compare_times);
    for (size_t i = 0; i < count; i++)
        for (size_t j = site->sessions.items[i].first; j < site->sessions.items[i].end; j++) {
            bl_job *job = &site->workload->jobs.items[j];
            job->eligible = job->submit += starts[i];
        }
    free(starts);
    return true;
}

static bool add_week(blue_site *site, bl_time start, double work, bl_error *error)
{
    site->budget += work;
    site->sessions.count = 0;
    while (site->budget > 0)
        if (!add_session(site, error))
            return false;
    return place_sessions(site, start, error);
}

static bool add_weeks(blue_site *site, bl_error *error)
{
    const blue_config *config = site->config;
    bl_jobs *jobs = &site->workload->jobs;
    double season_work = config->load * (double)config->procs * bl_seconds(SEASON_WEEKS * BL_WEEK);
    double shapes[SEASON_WEEKS], fractions[SEASON_WEEKS];
    for (size_t i = 0; i < SEASON_WEEKS; i++)
        shapes[i] = 1 / (bl_blue_fit.weekly_spread * bl_blue_fit.weekly_spread);
    for (int64_t week = 0; jobs->count < (size_t)config->jobs; week++) {
        if (week % SEASON_WEEKS == 0)
            gsl_ran_dirichlet(site->rng, SEASON_WEEKS, shapes, fractions);
        if (!add_week(site, week * BL_WEEK, season_work * fractions[week % SEASON_WEEKS], error))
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
    site->next_classes = bl_weights_table(fit->class_count, weights, error);
    /* Users are first met in the middle of a habit. So a class is then as likely as its fraction of
     * all jobs, which is greater the more often its jobs are repeated. */
    for (size_t i = 0; i < fit->class_count; i++)
        weights[i] /= 1 - fit->classes[i].repeat;
    site->first_classes = bl_weights_table(fit->class_count, weights, error);
    for (size_t i = 0; i < fit->user_count; i++)
        weights[i] = gsl_cdf_lognormal_Pinv(((double)i + 0.5) / (double)fit->user_count, 0,
                                            fit->user_spread);
    site->users = bl_weights_table(fit->user_count, weights, error);
    free(weights);
    site->weekdays = bl_weights_table(BL_COUNT(fit->by_weekday), fit->by_weekday, error);
    site->hours = bl_weights_table(BL_COUNT(fit->by_hour), fit->by_hour, error);
    site->habits = bl_alloc(fit->user_count, sizeof *site->habits, error);
    return site->first_classes && site->next_classes && site->users && site->weekdays &&
           site->hours && site->habits;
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
    gsl_ran_discrete_free(site.first_classes);
    gsl_ran_discrete_free(site.next_classes);
    gsl_ran_discrete_free(site.users);
    gsl_ran_discrete_free(site.weekdays);
    gsl_ran_discrete_free(site.hours);
    free(site.habits);
    free(site.sessions.items);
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
                  sizeof(blue_config), NULL},
    .basis = "a model fitted to the SDSC Blue Horizon log",
    .generate = generate,
};
