#include "app/questions/tune/surrogate.h"

#include <math.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>

#include "base/random.h"

enum {
    KNOWN_MAX = 72, /* A fit takes the cube of this. */
    BEST_KEPT = 40  /* of more than that; the others are thinned out evenly */
};

/* The variance of a replay's chance, as a part of all variance. It also keeps the matrix definite.
 */
static const double NOISE = 0.03;

/* An axis's weight is how many times the figure can change wholly along it. The fit draws it
 * towards the usual one, by a log-normal prior of this width. */
static const double USUAL_WEIGHT = 1.5, PRIOR_WIDTH = 1.5;

typedef struct process {
    double values[KNOWN_MAX]; /* less `mean`, and over `spread` */
    double mean, spread;
    double weights[BL_AXES_MAX];
    double factor[KNOWN_MAX * KNOWN_MAX]; /* Cholesky's, of the covariances */
    double whitened[KNOWN_MAX];           /* the values, solved by that */
} process;

struct bl_surrogate {
    const bl_space *space;
    const bl_candidate *known[KNOWN_MAX];
    size_t count;
    process rank, margin;
};

/* Matern's, of order 3/2. Values of an unordered axis are all as far apart as half of another. */
static double covariance(const bl_space *space, const double *weights, const bl_tuning_point *a,
                         const bl_tuning_point *b)
{
    double squares = 0;
    for (size_t i = 0; i < space->count; i++) {
        const bl_tuning_axis *axis = &space->axes[i];
        double steps = bl_position(axis, a->at[i]) - bl_position(axis, b->at[i]),
               apart = weights[i] * (axis->is_ordered ? steps / axis->count : (steps != 0) / 2.0);
        squares += apart * apart;
    }
    double distance = sqrt(3 * squares);
    return (1 + distance) * exp(-distance);
}

static void whiten(const bl_surrogate *self, const process *of, double *vector)
{
    gsl_matrix_const_view factor =
        gsl_matrix_const_view_array(of->factor, self->count, self->count);
    gsl_vector_view view = gsl_vector_view_array(vector, self->count);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &factor.matrix, &view.vector);
}

/* Makes the process ready for its weights, and returns the logarithm of how likely they are. */
static double factorise(const bl_surrogate *self, process *of)
{
    size_t count = self->count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            of->factor[i * count + j] = covariance(self->space, of->weights, &self->known[i]->point,
                                                   &self->known[j]->point);
        of->factor[i * count + i] = 1 + NOISE;
        of->whitened[i] = of->values[i];
    }
    gsl_matrix_view factor = gsl_matrix_view_array(of->factor, count, count);
    gsl_linalg_cholesky_decomp1(&factor.matrix);
    whiten(self, of, of->whitened);
    double likelihood = 0;
    for (size_t i = 0; i < count; i++)
        likelihood -= of->whitened[i] * of->whitened[i] / 2 + log(of->factor[i * count + i]);
    for (size_t a = 0; a < self->space->count; a++)
        likelihood -= pow(log(of->weights[a] / USUAL_WEIGHT) / PRIOR_WIDTH, 2) / 2;
    return likelihood;
}

static void standardise(process *of, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        of->mean += of->values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(of->values[i] - of->mean, 2);
    of->spread = fmax(sqrt(squares / (double)count), 1e-6);
    for (size_t i = 0; i < count; i++)
        of->values[i] = (of->values[i] - of->mean) / of->spread;
}

/* Each weight in turn is lowered or raised for as long as that makes the values likelier. */
static void fit(const bl_surrogate *self, process *of)
{
    static const double steps[] = {1 / 3.0, 3};
    standardise(of, self->count);
    for (size_t a = 0; a < self->space->count; a++)
        of->weights[a] = USUAL_WEIGHT;
    double best = factorise(self, of);
    for (size_t a = 0; a < self->space->count; a++)
        for (size_t s = 0; s < BL_COUNT(steps) && of->weights[a] == USUAL_WEIGHT; s++)
            for (bool gains = true; gains;) {
                double before = of->weights[a];
                of->weights[a] *= steps[s];
                double likelihood = factorise(self, of);
                gains = likelihood > best;
                best = gains ? likelihood : best;
                of->weights[a] = gains ? of->weights[a] : before;
            }
    factorise(self, of);
}

/* Its normal score, which no outlier can stretch. */
static double rank_of(const bl_surrogate *self, const bl_candidate *candidate)
{
    double below = 0;
    for (size_t i = 0; i < self->count; i++)
        below += self->known[i]->loss < candidate->loss    ? 1
                 : self->known[i]->loss == candidate->loss ? 0.5
                                                           : 0;
    return gsl_cdf_ugaussian_Pinv(below / (double)self->count);
}

/* Of the worst target: below 0 if it is met, and like a logarithm far from its limit. */
static double margin_of(const bl_goal *goal, const bl_candidate *candidate)
{
    const double far = 3;
    double worst = -far;
    for (size_t t = 0; t < goal->target_count; t++) {
        const bl_target *target = &goal->targets[t];
        double over = (candidate->values[t] - target->limit) / fmax(fabs(target->limit), 1e-9);
        if (!bl_is_cost(target))
            worst = fmax(worst, asinh(5 * (target->is_upper ? over : -over)));
    }
    return candidate->excess > 0 && worst < 0 ? far : fmin(worst, far);
}

bl_surrogate *bl_surrogate_fit(const bl_space *space, const bl_goal *goal,
                               const bl_candidates *ranked, bl_error *error)
{
    bl_surrogate *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    bl_gsl_init();
    self->space = space;
    self->count = BL_MIN(ranked->count, KNOWN_MAX);
    for (size_t i = 0; i < self->count; i++)
        self->known[i] =
            &ranked
                 ->items[i < BEST_KEPT ? i
                                       : BEST_KEPT + (i - BEST_KEPT) * (ranked->count - BEST_KEPT) /
                                                         (self->count - BEST_KEPT)];
    for (size_t i = 0; i < self->count; i++) {
        self->rank.values[i] = rank_of(self, self->known[i]);
        self->margin.values[i] = margin_of(goal, self->known[i]);
    }
    fit(self, &self->rank);
    fit(self, &self->margin);
    return self;
}

/* Of the standardised value. */
typedef struct guess {
    double mean, deviation;
} guess;

static guess predict(const bl_surrogate *self, const process *of, const bl_tuning_point *point)
{
    double likeness[KNOWN_MAX], mean = 0, variance = 1 + NOISE;
    for (size_t i = 0; i < self->count; i++)
        likeness[i] = covariance(self->space, of->weights, &self->known[i]->point, point);
    whiten(self, of, likeness);
    for (size_t i = 0; i < self->count; i++) {
        mean += likeness[i] * of->whitened[i];
        variance -= likeness[i] * likeness[i];
    }
    return (guess){mean, sqrt(fmax(variance, NOISE))};
}

/* Until some point meets the targets, only the chance of that counts. */
double bl_surrogate_promise(const bl_surrogate *self, const bl_tuning_point *point)
{
    guess rank = predict(self, &self->rank, point), margin = predict(self, &self->margin, point);
    double edge = -self->margin.mean / self->margin.spread,
           chance = gsl_cdf_ugaussian_P((edge - margin.mean) / margin.deviation),
           lead = (self->rank.values[0] - rank.mean) / rank.deviation;
    return self->known[0]->excess > 0
               ? chance
               : chance * rank.deviation *
                     (lead * gsl_cdf_ugaussian_P(lead) + gsl_ran_ugaussian_pdf(lead));
}
