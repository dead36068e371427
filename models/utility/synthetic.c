/* Random curves after Lee and Snavely (HPDC 2007): flat until the job could have finished, then
 * falling to nothing over a time that grows with the wait that the log recorded. The shapes are
 * theirs; the constants are our assumptions. */
#include <gsl/gsl_randist.h>

#include "sim/base/random.h"
#include "sim/utility.h"

enum {
    MIXED,
    LINEAR,
    EXPONENTIAL,
    STEP
};

enum {
    INNER_POINTS = 3
};

typedef struct synthetic_config {
    int shape;
} synthetic_config;

typedef struct synthetic {
    synthetic_config config;
    bl_utility_context context;
    bool has_waits;
} synthetic;

static void *create(const void *config, const bl_utility_context *context, bl_notes *notes,
                    bl_error *error)
{
    synthetic self = {.config = *(const synthetic_config *)config, .context = *context};
    const bl_jobs *jobs = &context->log->jobs;
    for (size_t i = 0; i < jobs->count && !self.has_waits; i++)
        self.has_waits = jobs->items[i].wait > 0;
    if (!self.has_waits && jobs->count > 0 &&
        !bl_note(notes, error,
                 "The log records no waits, so each job's value decays over "
                 "twice its run time (at least 10 minutes)."))
        return NULL;
    return bl_duplicate(&self, 1, sizeof self, error);
}

static void draw_sorted(gsl_rng *rng, double *draws, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double draw = gsl_rng_uniform(rng);
        size_t at = i;
        for (; at > 0 && draws[at - 1] > draw; at--)
            draws[at] = draws[at - 1];
        draws[at] = draw;
    }
}

/* Appends to a curve that has its first point. */
static void draw_decay(gsl_rng *rng, int shape, bl_time decay, bl_curve *curve)
{
    bl_point *points = curve->room, first = points[0];
    if (shape == STEP) {
        bl_time drop = first.turnaround + (bl_time)(gsl_rng_uniform(rng) * (double)decay);
        double level = first.value * gsl_rng_uniform(rng);
        points[curve->count++] = (bl_point){drop, first.value};
        points[curve->count++] = (bl_point){drop, level};
        points[curve->count++] = (bl_point){first.turnaround + decay, level};
        return;
    }
    double times[INNER_POINTS], losses[INNER_POINTS];
    draw_sorted(rng, times, INNER_POINTS);
    if (shape == LINEAR)
        draw_sorted(rng, losses, INNER_POINTS);
    for (size_t i = 0; i < INNER_POINTS; i++) {
        double value = shape == LINEAR ? first.value * (1 - losses[i])
                                       : points[i].value * gsl_rng_uniform(rng);
        points[curve->count++] =
            (bl_point){first.turnaround + (bl_time)(times[i] * (double)decay), value};
    }
    points[curve->count++] = (bl_point){first.turnaround + decay, 0};
}

static void make_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const synthetic *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->context.seed, "curve", stream);
    bl_time runtime = bl_job_runtime(job, 0);
    double mean_rate = self->context.queues[job->queue].charge_rate;
    double rate = mean_rate + gsl_ran_gaussian_ziggurat(rng, 0.25 * mean_rate);
    int shape = LINEAR + (int)(3 * gsl_rng_uniform(rng));
    bl_time decay = self->has_waits ? BL_MAX(10 * BL_SECOND, 2 * job->wait)
                                    : BL_MAX(10 * BL_MINUTE, 2 * runtime);

    curve->points = curve->room;
    curve->room[0] = (bl_point){runtime, BL_MAX(0.01, rate) * job->cores * bl_hours(runtime)};
    curve->count = 1;
    draw_decay(rng, self->config.shape == MIXED ? shape : self->config.shape, decay, curve);
}

static const bl_param params[] = {
    {BL_PARAM(synthetic_config, shape, "shape", CHOICE, "mixed", "how value falls"),
     .choices = BL_CHOICES("mixed", "linear", "exponential", "step")},
    {0},
};

const bl_utility_model bl_utility_synthetic = {
    .component =
        {
            .name = "synthetic",
            .summary = "Random curves from each job's size, queue and recorded wait",
            .params = params,
            .config_size = sizeof(synthetic_config),
        },
    .create = create,
    .destroy = free,
    .curve = make_curve,
};
