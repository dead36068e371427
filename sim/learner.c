#include "sim/learner.h"

#include <math.h>

#include "base/memory.h"

enum {
    RECENT = 24, /* jobs of a user that are remembered */
    BINS = 24,   /* of times, each twice as long as the last, from a second on */
    SIZES = 4,   /* classes of them */
    LEVELS = 16, /* of each trait */
};

/* How far, in doublings, a witness may be off and still be half right. */
static const float TOLERANCE = 0.5F;

static const float LEARNING_RATE = 0.3F;

/* Bounded slowdown takes shorter jobs to be this long, in seconds. */
static const float SHORTEST = 10;

/* A witness has one level of each of its traits, and each level has a weight. */
enum {
    /* Of a past job. Its sameness is whether its limit and its size are the new job's. */
    LIKENESS, /* sameness, with whether the queue is the same and the limit far off */
    SAMENESS_BY_AGE,
    AGE, /* in the user's jobs that have ended since */
    GAP, /* between the two submissions */
    SAMENESS_BY_ENDING,
    TRAITS,
    /* The general witness has these instead. They say how good the others are. */
    BEST_SAMENESS = TRAITS,
    LEAST_GAP,
    ALL_TRAITS
};

typedef enum ending {
    AT_ONCE,
    EARLY,
    IN_DUE_COURSE,
    AT_ITS_LIMIT
} ending;

typedef struct past_job {
    bl_time submit, limit;
    float seconds, doublings; /* its run time, and the logarithm of that */
    int32_t cores;
    uint32_t queue;
} past_job;

typedef struct history {
    past_job jobs[RECENT]; /* a ring */
    size_t count;
} history;

/* What a past job says of the new one's run time. */
typedef struct witness {
    float seconds, doublings, belief;
    uint8_t levels[TRAITS];
} witness;

/* Its beliefs add up to 1. */
typedef struct opinion {
    witness witnesses[RECENT];
    size_t count;
    float general[BINS], general_belief; /* the first adds up to 1 by itself */
    unsigned best_sameness, least_gap;
    bl_runtime_belief outlook;
} opinion;

struct bl_learner {
    BL_VEC(history) users;
    float counts[BINS][SIZES][BINS]; /* of all jobs, by limit, size and run time */
    float weights[ALL_TRAITS][LEVELS], squares[ALL_TRAITS][LEVELS];
    BL_VEC(opinion *) opinions; /* by the job's index; NULL unless it is remembered */
    int32_t cores;              /* of the machine */
};

bl_learner *bl_learner_create(bl_error *error)
{
    return bl_alloc(1, sizeof(bl_learner), error);
}

void bl_learner_destroy(bl_learner *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->opinions.count; i++)
        free(self->opinions.items[i]);
    free(self->opinions.items);
    free(self->users.items);
    free(self);
}

static unsigned doublings_of(int64_t amount, unsigned most)
{
    return BL_MIN(63 - (unsigned)__builtin_clzll((uint64_t)BL_MAX(amount, 1)), most);
}

static unsigned bin_of(bl_time time)
{
    return doublings_of(time / BL_SECOND, BINS - 1);
}

/* The classes of size are one processor, up to 1/16 of the machine, up to 1/4, and more. */
static float *counts_for(bl_learner *self, const bl_request *job)
{
    int32_t cores = job->shape.cores;
    unsigned size = cores == 1 ? 0 : SIZES - 1 - doublings_of(self->cores / cores, 5) / 2;
    return self->counts[bin_of(job->limit)][size];
}

static ending ending_of(const past_job *past)
{
    float limit = (float)bl_seconds(past->limit);
    return past->seconds >= 0.98F * limit ? AT_ITS_LIMIT
           : past->seconds < 120          ? AT_ONCE
           : past->seconds < limit / 8    ? EARLY
                                          : IN_DUE_COURSE;
}

/* A job that used much of its limit speaks for the same fraction of another. One that ended early,
 * as if it had failed, speaks for the same time. */
static witness hear(const past_job *past, unsigned age, const bl_request *job)
{
    unsigned sameness = (past->limit == job->limit ? 2U : 0) + (past->cores == job->shape.cores);
    bool is_far = BL_MAX(past->limit, job->limit) > 3 * BL_MIN(past->limit, job->limit);
    ending end = ending_of(past);
    witness made = {past->seconds, past->doublings,
                    .levels = {
                        [LIKENESS] = (uint8_t)(sameness + (past->queue == job->queue ? 4U : 0) +
                                               (is_far ? 8U : 0)),
                        [SAMENESS_BY_AGE] = (uint8_t)(sameness + 4 * doublings_of(age + 1, 3)),
                        [AGE] = (uint8_t)BL_MIN(age, LEVELS - 1),
                        [GAP] = (uint8_t)doublings_of(
                            llabs(job->submit - past->submit) / (30 * BL_SECOND), LEVELS - 1),
                        [SAMENESS_BY_ENDING] = (uint8_t)(sameness + 4 * end),
                    }};
    if (past->limit != job->limit && end >= IN_DUE_COURSE)
        made.seconds *= (float)job->limit / (float)past->limit;
    made.seconds = BL_MIN(made.seconds, (float)bl_seconds(job->limit));
    if (made.seconds != past->seconds)
        made.doublings = log2f(BL_MAX(made.seconds, 1));
    return made;
}

static void hear_user(const history *user, const bl_request *job, opinion *view)
{
    view->count = BL_MIN(user->count, RECENT);
    view->least_gap = LEVELS - 1;
    for (unsigned age = 0; age < view->count; age++) {
        witness *each = &view->witnesses[age];
        *each = hear(&user->jobs[(user->count - 1 - age) % RECENT], age, job);
        view->best_sameness = BL_MAX(view->best_sameness, 1 + each->levels[LIKENESS] % 4U);
        view->least_gap = BL_MIN(view->least_gap, each->levels[GAP]);
    }
}

/* Before any such job has ended, it is expected to use an eighth of its limit or more. */
static void hear_everyone(const float *counts, const bl_request *job, opinion *view)
{
    unsigned top = bin_of(job->limit);
    float total = 0;
    for (unsigned bin = 0; bin <= top; bin++)
        total += view->general[bin] = counts[bin] + (bin + 3 > top ? 1 : 0.1F);
    for (unsigned bin = 0; bin <= top; bin++)
        view->general[bin] /= total;
}

static void weigh(const bl_learner *self, opinion *view)
{
    float total = view->general_belief = expf(self->weights[BEST_SAMENESS][view->best_sameness] +
                                              self->weights[LEAST_GAP][view->least_gap]);
    for (witness *each = view->witnesses; each < view->witnesses + view->count; each++) {
        float sum = 0;
        for (size_t trait = 0; trait < TRAITS; trait++)
            sum += self->weights[trait][each->levels[trait]];
        total += each->belief = expf(sum);
    }
    view->general_belief /= total;
    for (size_t i = 0; i < view->count; i++)
        view->witnesses[i].belief /= total;
}

static bl_runtime_belief sum_up(const opinion *view, float limit)
{
    float mean = 0, urgency = 0;
    for (const witness *each = view->witnesses; each < view->witnesses + view->count; each++) {
        mean += each->belief * each->seconds;
        urgency += each->belief / BL_MAX(each->seconds, SHORTEST);
    }
    for (unsigned bin = 0; bin < BINS && view->general[bin] > 0; bin++) {
        float belief = view->general_belief * view->general[bin],
              seconds = BL_MIN((float)M_SQRT2 * (float)(1U << bin), limit);
        mean += belief * seconds;
        urgency += belief / BL_MAX(seconds, SHORTEST);
    }
    return (bl_runtime_belief){(double)mean, (double)urgency};
}

bool bl_learner_meet(bl_learner *self, bl_view *view, const bl_request *job, bl_error *error)
{
    if (!bl_vec_extend(&self->users, (size_t)job->user + 1, error) ||
        !bl_vec_extend(&self->opinions, (size_t)job->index + 1, error))
        return false;
    bl_learner_forget(self, job);
    opinion *made = self->opinions.items[job->index] = bl_alloc(1, sizeof *made, error);
    if (!made)
        return false;
    self->cores = bl_view_cores(view);
    hear_user(&self->users.items[job->user], job, made);
    hear_everyone(counts_for(self, job), job, made);
    weigh(self, made);
    made->outlook = sum_up(made, (float)bl_seconds(job->limit));
    return true;
}

bl_runtime_belief bl_learner_belief(const bl_learner *self, const bl_request *job)
{
    return self->opinions.items[job->index]->outlook;
}

/* It finds the bin, and takes a little more than the longest witness there, or else the bin's end.
 */
bl_time bl_learner_quantile(const bl_learner *self, const bl_request *job, double chance)
{
    const opinion *view = self->opinions.items[job->index];
    float beliefs[BINS] = {0}, longest[BINS] = {0}, left = (float)chance;
    for (const witness *each = view->witnesses; each < view->witnesses + view->count; each++) {
        unsigned bin = BL_MIN((unsigned)each->doublings, BINS - 1);
        beliefs[bin] += each->belief;
        longest[bin] = BL_MAX(longest[bin], each->seconds);
    }
    for (unsigned bin = 0; chance < 1 && bin + 1 < BINS; bin++) {
        left -= beliefs[bin] + view->general_belief * view->general[bin];
        if (left <= 0)
            return (bl_time)ceilf(longest[bin] > 0 ? 1.05F * longest[bin] : (float)(2U << bin)) *
                   BL_SECOND;
    }
    return job->limit;
}

/* The slope of the log-likelihood for each weight: its witnesses' part of the belief once the run
 * time is known, less their part before. A witness's fit is a Cauchy density in doublings. */
static void find_slopes(const opinion *view, float doublings, float general_fit,
                        float slopes[ALL_TRAITS][LEVELS])
{
    float fits[RECENT], likelihood = view->general_belief * general_fit;
    for (size_t i = 0; i < view->count; i++) {
        float miss = (view->witnesses[i].doublings - doublings) / TOLERANCE;
        fits[i] = 1 / ((float)M_PI * TOLERANCE * (1 + miss * miss));
        likelihood += view->witnesses[i].belief * fits[i];
    }
    slopes[BEST_SAMENESS][view->best_sameness] = slopes[LEAST_GAP][view->least_gap] =
        view->general_belief * (general_fit / likelihood - 1);
    for (size_t i = 0; i < view->count; i++)
        for (size_t trait = 0; trait < TRAITS; trait++)
            slopes[trait][view->witnesses[i].levels[trait]] +=
                view->witnesses[i].belief * (fits[i] / likelihood - 1);
}

/* AdaGrad (Duchi, Hazan and Singer, 2011), under which rare levels learn fast. */
static void climb(bl_learner *self, float slopes[ALL_TRAITS][LEVELS])
{
    for (size_t trait = 0; trait < ALL_TRAITS; trait++)
        for (size_t level = 0; level < LEVELS; level++) {
            float slope = slopes[trait][level], *squares = &self->squares[trait][level];
            if (slope != 0) {
                *squares += slope * slope;
                self->weights[trait][level] += LEARNING_RATE * slope / sqrtf(*squares + 1);
            }
        }
}

void bl_learner_learn(bl_learner *self, const bl_request *job, bl_time runtime)
{
    const float least_fit = 1e-4F; /* for a job that overran, which nobody foresaw */
    const opinion *view =
        job->index < self->opinions.count ? self->opinions.items[job->index] : NULL;
    if (!view)
        return;
    float seconds = (float)bl_seconds(BL_MAX(runtime, 1)), doublings = log2f(BL_MAX(seconds, 1)),
          slopes[ALL_TRAITS][LEVELS] = {{0}};
    find_slopes(view, doublings, view->general[bin_of(runtime)] + least_fit, slopes);
    climb(self, slopes);
    counts_for(self, job)[bin_of(BL_MIN(runtime, job->limit))]++;
    history *user = &self->users.items[job->user];
    user->jobs[user->count++ % RECENT] =
        (past_job){job->submit, job->limit, seconds, doublings, job->shape.cores, job->queue};
}

void bl_learner_forget(bl_learner *self, const bl_request *job)
{
    if (job->index < self->opinions.count) {
        free(self->opinions.items[job->index]);
        self->opinions.items[job->index] = NULL;
    }
}
