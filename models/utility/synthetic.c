/* Random curves after Lee and Snavely (HPDC 2007): flat until the job could have finished, then
 * falling to nothing over a time that grows with the wait that the log recorded. The shapes are
 * theirs; the constants are our assumptions. */
#include "base/units.h"
#include "models/utility/worth.h"

enum {
    MIXED,
    LINEAR,
    EXPONENTIAL,
    STEP
};

enum {
    BY_WAIT,
    BY_RUNTIME,
    FIXED
};

enum {
    INNER_POINTS_MAX = BL_CURVE_ROOM - 2
};

typedef struct synthetic_config {
    int shape;
    double linear, exponential, step;
    int64_t points;
    int deadline;
    double factor;
    bl_time minimum, decay;
    bl_worth_config worth;
} synthetic_config;

typedef struct synthetic {
    synthetic_config config;
    bl_worth worth;
    uint64_t seed;
} synthetic;

static bool validate(const void *config, bl_error *error)
{
    const synthetic_config *given = config;
    if (given->shape == MIXED && given->linear + given->exponential + given->step == 0)
        return bl_fail(error, "give linear, exponential or step a weight above 0");
    return (given->deadline == FIXED) == (given->decay > 0) ||
           bl_fail(error, "deadline=fixed and decay=DURATION go together");
}

static bool has_waits(const bl_jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].wait > 0)
            return true;
    return false;
}

/* Fills in what depends on the log or on the deadline rule. */
static bool settle_deadline(synthetic_config *config, const bl_jobs *jobs, bl_notes *notes,
                            bl_error *error)
{
    bool lacks_waits = config->deadline == BY_WAIT && jobs->count > 0 && !has_waits(jobs);
    if (lacks_waits)
        config->deadline = BY_RUNTIME;
    if (config->minimum == 0)
        config->minimum = config->deadline == BY_WAIT ? 10 * BL_SECOND : 10 * BL_MINUTE;
    return !lacks_waits ||
           bl_note(notes, error,
                   "The log records no waits, so each job's value decays over %g times its %s "
                   "(at least %s).",
                   config->factor,
                   config->worth.anchor == BL_ANCHOR_REQUEST ? "request" : "run time",
                   bl_human_duration(bl_seconds(config->minimum)).text);
}

static void destroy(void *state)
{
    bl_worth_free(&((synthetic *)state)->worth);
    free(state);
}

static void *create(const void *config, const bl_utility_context *context, bl_notes *notes,
                    bl_error *error)
{
    synthetic *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (synthetic){.config = *(const synthetic_config *)config, .seed = context->seed};
    synthetic_config *own = &self->config;
    if (settle_deadline(own, &context->log->jobs, notes, error) &&
        bl_worth_init(&self->worth, &own->worth, context, error))
        return self;
    destroy(self);
    return NULL;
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

/* It draws even for a fixed shape, so that a job's later draws are the same under every mix. */
static int draw_shape(const synthetic_config *config, gsl_rng *rng)
{
    double draw = (config->linear + config->exponential + config->step) * gsl_rng_uniform(rng);
    if (config->shape != MIXED)
        return config->shape;
    if (draw < config->linear)
        return LINEAR;
    return draw < config->linear + config->exponential ? EXPONENTIAL : STEP;
}

/* Appends to a curve that has its first point. */
static void draw_decay(const synthetic_config *config, gsl_rng *rng, bl_time decay, bl_curve *curve)
{
    int shape = draw_shape(config, rng);
    size_t inner = (size_t)config->points;
    bl_point *points = curve->room, first = points[0];
    if (shape == STEP) {
        bl_time drop = first.turnaround + (bl_time)(gsl_rng_uniform(rng) * (double)decay);
        double level = first.value * gsl_rng_uniform(rng);
        points[curve->count++] = (bl_point){drop, first.value};
        points[curve->count++] = (bl_point){drop, level};
        points[curve->count++] = (bl_point){first.turnaround + decay, level};
        return;
    }
    double times[INNER_POINTS_MAX], losses[INNER_POINTS_MAX];
    draw_sorted(rng, times, inner);
    if (shape == LINEAR)
        draw_sorted(rng, losses, inner);
    for (size_t i = 0; i < inner; i++) {
        double value = shape == LINEAR ? first.value * (1 - losses[i])
                                       : points[i].value * gsl_rng_uniform(rng);
        points[curve->count++] =
            (bl_point){first.turnaround + (bl_time)(times[i] * (double)decay), value};
    }
    points[curve->count++] = (bl_point){first.turnaround + decay, 0};
}

static bl_time decay_time(const synthetic_config *config, const bl_job *job, bl_time length)
{
    if (config->deadline == FIXED)
        return config->decay;
    bl_time basis = config->deadline == BY_WAIT ? job->wait : length;
    return BL_MAX(config->minimum, (bl_time)(config->factor * (double)basis));
}

/* Gives the curve its first point, and returns how long its decay lasts. */
static bl_time begin_curve(const synthetic *self, const bl_job *job, bl_point first,
                           bl_curve *curve)
{
    curve->points = curve->room;
    curve->room[0] = first;
    curve->count = 1;
    return BL_MIN(decay_time(&self->config, job, first.turnaround), BL_TIME_MAX - first.turnaround);
}

static void make_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const synthetic *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "curve", stream);
    bl_point first = bl_worth_draw(&self->worth, job, rng);
    draw_decay(&self->config, rng, begin_curve(self, job, first, curve), curve);
}

/* A decay by the recorded wait is declared as it is. It stands for the user's patience, which the
 * user knows, and no run time changes it. */
static void declare_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const synthetic *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "curve", stream);
    bl_point first = bl_worth_declare(&self->worth, job, rng, curve);
    draw_decay(&self->config, rng, begin_curve(self, job, first, curve), curve);
}

/* Most jobs end before their curve begins to fall or after it has reached 0. For those the first
 * point is enough, and the decay need not be drawn. */
static void make_curve_for(const void *state, const bl_job *job, uint64_t stream,
                           bl_time turnaround, bl_curve *curve)
{
    const synthetic *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "curve", stream);
    bl_time decay = begin_curve(self, job, bl_worth_draw(&self->worth, job, rng), curve),
            late = turnaround - curve->room[0].turnaround;
    if (late > 0 && late <= decay)
        draw_decay(&self->config, rng, decay, curve);
}

#define PARAM(...) BL_PARAM(synthetic_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(shape, "shape", CHOICE, "mixed", "how value falls"),
     .choices = BL_CHOICES("mixed", "linear", "exponential", "step")},
    {PARAM(linear, "linear", REAL, "1", "this shape's weight in the mix"), .max = 1e6},
    {PARAM(exponential, "exponential", REAL, "1", "this shape's weight in the mix"), .max = 1e6},
    {PARAM(step, "step", REAL, "1", "this shape's weight in the mix"), .max = 1e6},
    {PARAM(points, "points", INTEGER, "3", "inner points of a linear or exponential curve"),
     .max = INNER_POINTS_MAX},
    {PARAM(deadline, "deadline", CHOICE, "wait", "what the length of the decay follows"),
     .choices = BL_CHOICES("wait", "runtime", "fixed")},
    {PARAM(factor, "factor", REAL, "2", "the decay lasts this many recorded waits or run times"),
     .max = 1e4},
    {PARAM(minimum, "minimum", DURATION, NULL,
           "the shortest decay (default: 10s by wait, 10m by run time)"),
     .min = 0.001, .max = 1e9},
    {PARAM(decay, "decay", DURATION, NULL, "the length of the decay for deadline=fixed"),
     .min = 0.001, .max = 1e9},
    BL_WORTH_PARAMS(synthetic_config),
    {0},
};

const bl_utility_model bl_utility_synthetic = {
    .component =
        {
            .name = "synthetic",
            .summary = "Random curves from each job's size, queue and recorded wait",
            .params = params,
            .config_size = sizeof(synthetic_config),
            .validate = validate,
        },
    .create = create,
    .destroy = destroy,
    .curve = make_curve,
    .curve_for = make_curve_for,
    .declare = declare_curve,
};
