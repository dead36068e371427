/* Poisson arrivals and exponential run times: with jobs of one processor, the M/M/c queue. */
#include <math.h>

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "workloads/generators/generator.h"

typedef struct poisson_config {
    int64_t jobs, procs, size;
    double load;
    bl_time runtime;
} poisson_config;

static bool generate(bl_workload *workload, const void *settings, uint64_t seed, bl_error *error)
{
    const poisson_config *config = settings;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "poisson", 0);
    double runtime = (double)config->runtime, clock = 0;
    double gap = runtime * (double)config->size / (config->load * (double)config->procs);
    workload->procs = (int32_t)config->procs;
    for (int64_t i = 0; i < config->jobs; i++) {
        bl_job job = {.submit = llround(fmin(clock, (double)BL_NEVER)),
                      .wait = -1,
                      .cores = (int32_t)config->size};
        job.limit = job.runtime = llround(fmax(1, gsl_ran_exponential(rng, runtime)));
        if (!bl_generator_add(workload, job, "batch", error))
            return false;
        clock += gsl_ran_exponential(rng, gap);
    }
    return true;
}

static bool validate(const void *settings, bl_error *error)
{
    const poisson_config *config = settings;
    return config->size <= config->procs || bl_fail(error, "size must be at most procs");
}

static const bl_param params[] = {
    {BL_PARAM(poisson_config, jobs, "jobs", INTEGER, "10000", "how many jobs"), .min = 1,
     .max = BL_JOBS_MAX},
    {BL_PARAM(poisson_config, procs, "procs", INTEGER, "16", "the machine's processors"), .min = 1,
     .max = BL_CORES_MAX},
    {BL_PARAM(poisson_config, load, "load", REAL, "0.8", "offered work over capacity"),
     .min = 0.001, .max = 1000},
    {BL_PARAM(poisson_config, runtime, "runtime", DURATION, "1h", "the mean run time"), .min = 1,
     .max = 1e8},
    {BL_PARAM(poisson_config, size, "size", INTEGER, "1", "each job's processors"), .min = 1,
     .max = BL_CORES_MAX},
    {0},
};

const bl_generator bl_poisson_generator = {
    .component = {"poisson", "Poisson arrivals and exponential run times: the M/M/c queue", params,
                  sizeof(poisson_config), validate},
    .basis = "a Poisson process, with exponential run times and exact time requests",
    .generate = generate,
};
