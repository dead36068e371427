/* Users who need not fear the kill, and say how sure they are of their requests. After Lee,
 * Schwartzman, Hardy and Snavely (JSSPP 2004). A respondent is a user, or one job. */
#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "models/estimates/estimates.h"

enum {
    PER_USER,
    PER_JOB
};

typedef struct survey_config {
    double fraction, cut, confidence, link;
    int per;
} survey_config;

typedef struct respondent {
    double accuracy; /* the sum over its jobs, until it is ranked */
    double standing; /* its rank by mean accuracy, as a standard normal score */
    size_t jobs;
} respondent;

typedef struct survey {
    const survey_config *config;
    const bl_job *jobs;
    size_t first_job;        /* the number of the first job as a respondent; users come before */
    respondent *respondents; /* NULL without a link */
    bl_confidence *stated;   /* may be NULL */
} survey;

static bool user_answers(const survey *self, const bl_job *job)
{
    return job->user && self->config->per == PER_USER;
}

static respondent *respondent_of(const survey *self, const bl_job *job)
{
    return &self->respondents[user_answers(self, job)
                                  ? job->user
                                  : self->first_job + (size_t)(job - self->jobs)];
}

static int less_accurate_first(const void *left, const void *right)
{
    double a = (*(respondent *const *)left)->accuracy, b = (*(respondent *const *)right)->accuracy;
    return (a > b) - (a < b);
}

/* Equals share the middle of their ranks. */
static void give_standings(respondent **ranked, size_t count)
{
    qsort(ranked, count, sizeof(respondent *), less_accurate_first);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ranked[end]->accuracy == ranked[first]->accuracy)
            end++;
        double standing = gsl_cdf_ugaussian_Pinv((double)(first + end) / (double)(2 * count));
        for (size_t i = first; i < end; i++)
            ranked[i]->standing = standing;
    }
}

static bool rank_respondents(survey *self, size_t job_count, bl_error *error)
{
    for (size_t i = 0; i < job_count; i++)
        self->first_job = BL_MAX(self->first_job, (size_t)self->jobs[i].user + 1);
    self->respondents = bl_alloc(self->first_job + job_count, sizeof *self->respondents, error);
    respondent **ranked =
        self->respondents ? bl_alloc(job_count, sizeof(respondent *), error) : NULL;
    if (!ranked)
        return false;
    size_t count = 0;
    for (const bl_job *job = self->jobs; job < self->jobs + job_count; job++) {
        if (!bl_has_real_runtime(job))
            continue;
        respondent *own = respondent_of(self, job);
        own->accuracy += fmin(1, (double)job->runtime / (double)job->limit);
        if (own->jobs++ == 0)
            ranked[count++] = own;
    }
    for (size_t i = 0; i < count; i++)
        ranked[i]->accuracy /= (double)ranked[i]->jobs;
    give_standings(ranked, count);
    free(ranked);
    return true;
}

/* A Gaussian copula ties the level to accuracy, and leaves its distribution binomial. */
static unsigned draw_confidence(const survey *self, const bl_job *job, gsl_rng *rng)
{
    double chance = self->config->confidence / BL_TOP_CONFIDENCE, link = self->config->link;
    if (!self->respondents)
        return gsl_ran_binomial(rng, chance, BL_TOP_CONFIDENCE);
    double rank = gsl_cdf_ugaussian_P(link * respondent_of(self, job)->standing +
                                      sqrt(1 - link * link) * gsl_ran_ugaussian(rng));
    unsigned level = 0;
    for (double below = 0; level < BL_TOP_CONFIDENCE; level++)
        if ((below += gsl_ran_binomial_pdf(level, chance, BL_TOP_CONFIDENCE)) > rank)
            break;
    return level;
}

/* The chance falls with confidence; its mean over respondents is `fraction`. */
static bool tightens(const survey_config *config, unsigned level, gsl_rng *rng)
{
    double slope = fmin(config->fraction, 1 - config->fraction) / BL_TOP_CONFIDENCE;
    return gsl_rng_uniform(rng) < config->fraction + slope * (config->confidence - level);
}

static double answer(const void *context, const bl_job *job, uint64_t seed, gsl_rng *rng)
{
    const survey *self = context;
    const survey_config *config = self->config;
    bl_random random;
    gsl_rng *own =
        user_answers(self, job) ? bl_random_open(&random, seed, "survey user", job->user) : rng;
    unsigned level = draw_confidence(self, job, own);
    if (self->stated)
        self->stated[job->origin] = (bl_confidence){.is_stated = true, .level = (uint8_t)level};
    if (job->limit <= job->runtime || !tightens(config, level, own))
        return (double)job->limit;
    double reach = fmin(config->cut, 1 - config->cut);
    double cut = gsl_ran_flat(rng, config->cut - reach, config->cut + reach);
    return (double)job->limit - cut * (double)(job->limit - job->runtime);
}

static bool ask(const void *config, bl_jobs *jobs, uint64_t seed, bl_confidence *stated,
                bl_error *error)
{
    survey self = {.config = config, .jobs = jobs->items, .stated = stated};
    bool ok =
        self.config->link == 0 || jobs->count == 0 || rank_respondents(&self, jobs->count, error);
    if (ok)
        bl_redraw_requests(answer, &self, jobs, seed);
    free(self.respondents);
    return ok;
}

static bool apply(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    return ask(config, jobs, seed, NULL, error);
}

static const bl_param params[] = {
    {BL_PARAM(survey_config, fraction, "share", REAL, "0.5",
              "the share of users who tighten their requests"),
     .max = 1},
    {BL_PARAM(survey_config, cut, "cut", REAL, "0.35",
              "the mean share of the unused time that they give up (assumed)"),
     .max = 1},
    {BL_PARAM(survey_config, confidence, "confidence", REAL, "3.5",
              "users' mean confidence, 0 to 5; the surer tighten less often (assumed)"),
     .max = BL_TOP_CONFIDENCE},
    {BL_PARAM(survey_config, link, "link", REAL, "0",
              "the correlation of confidence with the accuracy of the logged requests"),
     .max = 1},
    {BL_PARAM(survey_config, per, "per", CHOICE, "user",
              "whether users answer once or for each job"),
     .choices = BL_CHOICES("user", "job")},
    {0},
};

const bl_estimate_model bl_estimates_survey = {
    .component = {.name = "survey",
                  .summary = "The log's requests, tightened as by users who need not fear the kill",
                  .params = params,
                  .config_size = sizeof(survey_config)},
    .apply = apply,
    .ask = ask,
};
