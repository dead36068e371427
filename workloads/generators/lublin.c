/* Lublin and Feitelson, "The workload on parallel supercomputers: modeling the characteristics of
 * rigid jobs", JPDC 63(11), 2003, with the parameters of the authors' reference program. */
#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "workloads/generators/generator.h"

#define FITTED_LOG2_PROCS 7
#define LOG_RUNTIME_MAX 12
#define LOG_GAP_MAX 13
#define BINS 48 /* the half hours of a day */
#define BIN_SECONDS 1800
#define QUIETEST_BIN 11 /* counted from 1: where the daily cycle's distribution begins */

enum {
    STREAMS_SINGLE,
    STREAMS_BOTH,
    STREAMS_BATCH,
    STREAMS_INTERACTIVE
};

typedef struct lublin_config {
    int64_t jobs, procs;
    int streams;
} lublin_config;

typedef struct gamma_law {
    double shape, scale;
} gamma_law;

typedef struct job_type {
    const char *queue;
    double serial, power_of_two;          /* fractions of all jobs */
    double low, middle, high, low_chance; /* log2 of the size is uniform in one of two stages */
    gamma_law short_run, long_run;        /* of the run time's logarithm */
    double short_slope, short_intercept;  /* the chance of a short run, against size */
    gamma_law gap, day;
} job_type;

/* clang-format off */
static const job_type single = {
    "batch", 0.244, 0.576, 0.8, 4.5, 7, 0.86,
    {4.2, 0.94}, {312, 0.03}, -0.0054, 0.78, {10.2303 * 1.0225, 0.4871}, {8.1737, 3.9631}};
static const job_type batch = {
    "batch", 0.2927, 0.6686, 1.2, 5, 7, 0.875,
    {6.57, 0.823}, {639.1, 0.0156}, -0.003, 0.6986, {6.0415 * 1.0519, 0.8531}, {6.1271, 5.2740}};
static const job_type interactive = {
    "interactive", 0.1541, 0.625, 1, 3, 5.5, 0.705,
    {3.8351, 0.6605}, {7.073, 0.6856}, -0.0118, 0.9156, {6.5510 * 0.9797, 0.6621}, {8.9186, 3.6680}};

/* clang-format on */

typedef struct job_stream {
    const job_type *type;
    bl_random random;
    gsl_rng *rng;
    double pace[BINS]; /* the arrival rate in each half hour of the day, with mean 1 */
    int64_t bin;       /* the half hour of the next arrival, counted from time 0 */
    double into_bin;   /* the seconds from its start to that arrival */
} job_stream;

static double draw_gamma(gsl_rng *rng, gamma_law law)
{
    return gsl_ran_gamma(rng, law.shape, law.scale);
}

/* Moves to the next arrival. A gap is drawn as if the day were even, and is then used up bin by
 * bin: a busy half hour takes more of it than a quiet one. */
static void advance(job_stream *stream)
{
    double log_gap;
    do
        log_gap = draw_gamma(stream->rng, stream->type->gap);
    while (log_gap > LOG_GAP_MAX);

    double ahead = stream->into_bin * stream->pace[stream->bin % BINS] + exp(log_gap);
    while (ahead >= BIN_SECONDS * stream->pace[stream->bin % BINS])
        ahead -= BIN_SECONDS * stream->pace[stream->bin++ % BINS];
    stream->into_bin = ahead / stream->pace[stream->bin % BINS];
}

static bl_time next_arrival(const job_stream *stream)
{
    return (stream->bin * BIN_SECONDS + (int64_t)stream->into_bin) * BL_SECOND;
}

static double day_cdf(const job_type *type, double bin)
{
    return gsl_cdf_gamma_P(bin, type->day.shape, type->day.scale);
}

static void open_stream(job_stream *stream, const job_type *type, uint64_t seed)
{
    *stream = (job_stream){.type = type};
    stream->rng = bl_random_open(&stream->random, seed, "lublin", type == &interactive);
    double total = day_cdf(type, QUIETEST_BIN + BINS - 0.5) - day_cdf(type, QUIETEST_BIN - 0.5);
    for (int i = QUIETEST_BIN; i < QUIETEST_BIN + BINS; i++)
        stream->pace[(i - 1) % BINS] =
            (day_cdf(type, i + 0.5) - day_cdf(type, i - 0.5)) * BINS / total;
    advance(stream);
}

/* The model was fitted to 128 processors. On another machine, the upper bounds of log2 of the size
 * move by as much as log2 of the machine does. */
static int32_t draw_size(const job_stream *stream, int32_t procs)
{
    const job_type *type = stream->type;
    double kind = gsl_rng_uniform(stream->rng);
    if (kind <= type->serial)
        return 1;
    double shift = log2(procs) - FITTED_LOG2_PROCS;
    double middle = fmax(type->low, type->middle + shift), high = fmax(middle, type->high + shift);
    double log_size = gsl_rng_uniform(stream->rng) < type->low_chance
                          ? gsl_ran_flat(stream->rng, type->low, middle)
                          : gsl_ran_flat(stream->rng, middle, high);
    if (kind <= type->serial + type->power_of_two)
        log_size = round(log_size);
    return (int32_t)fmin(round(exp2(log_size)), procs);
}

static bl_time draw_runtime(const job_stream *stream, int32_t size)
{
    const job_type *type = stream->type;
    double log_runtime;
    do {
        bool brief =
            gsl_rng_uniform(stream->rng) < type->short_slope * size + type->short_intercept;
        log_runtime = draw_gamma(stream->rng, brief ? type->short_run : type->long_run);
    } while (log_runtime > LOG_RUNTIME_MAX);
    return (bl_time)exp(log_runtime) * BL_SECOND;
}

static bool generate(bl_workload *workload, const void *settings, uint64_t seed, bl_error *error)
{
    static const job_type *const first_types[] = {
        [STREAMS_SINGLE] = &single,
        [STREAMS_BOTH] = &batch,
        [STREAMS_BATCH] = &batch,
        [STREAMS_INTERACTIVE] = &interactive,
    };
    const lublin_config *config = settings;
    bool merged = config->streams == STREAMS_BOTH;
    job_stream first, second;
    open_stream(&first, first_types[config->streams], seed);
    open_stream(&second, &interactive, seed);
    workload->procs = (int32_t)config->procs;

    for (int64_t i = 0; i < config->jobs; i++) {
        job_stream *due = merged && next_arrival(&second) < next_arrival(&first) ? &second : &first;
        bl_job job = {.submit = next_arrival(due), .wait = -1};
        job.cores = draw_size(due, workload->procs);
        job.limit = job.runtime = draw_runtime(due, job.cores);
        if (!bl_generator_add(workload, job, due->type->queue, error))
            return false;
        advance(due);
    }
    return true;
}

static const bl_param params[] = {
    {BL_PARAM(lublin_config, jobs, "jobs", INTEGER, "10000", "how many jobs"), .min = 1,
     .max = BL_JOBS_MAX},
    {BL_PARAM(lublin_config, procs, "procs", INTEGER, "128", "the machine's processors"), .min = 1,
     .max = BL_CORES_MAX},
    {BL_PARAM(lublin_config, streams, "streams", CHOICE, "single",
              "one stream for all jobs, or batch and interactive streams: both, or either alone"),
     .choices = BL_CHOICES("single", "both", "batch", "interactive")},
    {0},
};

const bl_generator bl_lublin_generator = {
    .component = {"lublin", "the Lublin-Feitelson model of rigid parallel jobs", params,
                  sizeof(lublin_config), NULL},
    .basis = "the Lublin-Feitelson model, whose time requests are exact",
    .generate = generate,
};
