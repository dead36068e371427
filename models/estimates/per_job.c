/* Models that draw each job's request independently of the other jobs. */
#include <math.h>

#include <gsl/gsl_randist.h>

#include "base/divide.h"
#include "models/estimates/estimates.h"

bl_time bl_round_request(bl_time time)
{
    bl_time unit = time <= 20 * BL_MINUTE   ? 5 * BL_MINUTE
                   : time <= 30 * BL_MINUTE ? 30 * BL_MINUTE
                                            : BL_HOUR;
    return BL_MIN(bl_round_up(time, unit), BL_TIME_MAX);
}

static bl_time clamp_request(double milliseconds)
{
    return llround(fmin(fmax(milliseconds, 1), (double)BL_TIME_MAX));
}

void bl_redraw_requests(bl_request_rule *rule, const void *config, bl_jobs *jobs, uint64_t seed)
{
    for (size_t i = 0; i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        if (!bl_has_real_runtime(job))
            continue;
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "estimate", bl_job_stream(job));
        bl_time request = clamp_request(rule(config, job, seed, rng));
        job->limit = job->runtime % BL_SECOND ? request : bl_round_up(request, BL_SECOND);
    }
}

typedef struct f_config {
    double f;
    bool random;
} f_config;

static double f_request(const void *config, const bl_job *job, uint64_t seed, gsl_rng *rng)
{
    (void)seed;
    const f_config *self = config;
    return (double)job->runtime * (1 + self->f * (self->random ? gsl_rng_uniform(rng) : 1));
}

static bool apply_f(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    (void)error;
    bl_redraw_requests(f_request, config, jobs, seed);
    return true;
}

static const bl_param f_params[] = {
    {BL_PARAM(f_config, f, "f", REAL, "1", "the badness; 0 is exact"), .max = 1e6},
    {BL_PARAM(f_config, random, "random", FLAG, "yes", "no: always f+1 times the run time")},
    {0},
};

const bl_estimate_model bl_estimates_f = {
    .component = {.name = "f",
                  .summary = "Uniform between the run time and f+1 times it",
                  .params = f_params,
                  .config_size = sizeof(f_config)},
    .apply = apply_f,
};

typedef struct phi_config {
    double phi;
    bl_time max;
} phi_config;

static double phi_request(const void *config, const bl_job *job, uint64_t seed, gsl_rng *rng)
{
    (void)seed;
    const phi_config *self = config;
    double used = gsl_rng_uniform(rng) < self->phi ? 1 : gsl_rng_uniform_pos(rng);
    return fmin((double)job->runtime / used, (double)(self->max ? self->max : BL_TIME_MAX));
}

static bool apply_phi(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    (void)error;
    bl_redraw_requests(phi_request, config, jobs, seed);
    return true;
}

static const bl_param phi_params[] = {
    {BL_PARAM(phi_config, phi, "phi", REAL, "0.2", "the share of exact requests (assumed)"),
     .max = 1},
    {BL_PARAM(phi_config, max, "max", DURATION, NULL, "the longest request allowed"), .min = 1,
     .max = (double)BL_TIME_MAX / BL_SECOND},
    {0},
};

const bl_estimate_model bl_estimates_phi = {
    .component = {.name = "phi",
                  .summary = "Some jobs are exact; the rest use a uniform share of their request",
                  .params = phi_params,
                  .config_size = sizeof(phi_config)},
    .apply = apply_phi,
};

typedef struct padding_config {
    double factor, spread;
    bool round;
} padding_config;

static double padded_request(const void *config, const bl_job *job, uint64_t seed, gsl_rng *rng)
{
    (void)seed;
    const padding_config *self = config;
    double request = (double)job->runtime * gsl_ran_lognormal(rng, 0, self->spread) * self->factor;
    return self->round ? (double)bl_round_request(clamp_request(request)) : request;
}

static bool apply_padding(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    (void)error;
    bl_redraw_requests(padded_request, config, jobs, seed);
    return true;
}

static const bl_param padding_params[] = {
    {BL_PARAM(padding_config, factor, "factor", REAL, "2", "the safety factor (assumed)"),
     .min = 0.001, .max = 1e6},
    {BL_PARAM(padding_config, spread, "spread", REAL, "0.25",
              "the standard deviation of ln(guess / run time) (assumed)"),
     .max = 10},
    {BL_PARAM(padding_config, round, "round", FLAG, "no",
              "round up to 5, 10, 15, 20 or 30 minutes, or to whole hours")},
    {0},
};

const bl_estimate_model bl_estimates_padding = {
    .component = {.name = "padding",
                  .summary = "A noisy guess times a safety factor; it may fall short",
                  .params = padding_params,
                  .config_size = sizeof(padding_config)},
    .apply = apply_padding,
};
