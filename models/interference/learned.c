/* Profiles that are learnt from jobs that have ended. A job's slowdown is taken to be 1 plus, for
 * each application beside it, that one's fraction of the cores times a harm of the pair. A Kalman
 * filter, with only the diagonal of its covariance, estimates those harms.
 *
 * Say that a job had one neighbour on half of the cores and is seen, without error, to take 1.5
 * times as long. The harm goes from 0 +- 1 to 0.5 x 0.5 / (0.5^2 + 0.05^2) = 0.990 +- 0.100, so the
 * next such job is expected to be slowed by 1.495 +- 0.050. */
#include <math.h>

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "models/interference/profiles.h"

/* Assumed standard deviations: of a harm before any evidence, and of what the linear form cannot
 * explain of a slowdown. */
static const double PRIOR_DOUBT = 1, MISFIT = 0.05;

typedef struct settings {
    double error, optimism;
} settings;

typedef struct belief {
    double harm, variance;
} belief;

typedef struct learner {
    settings settings;
    uint64_t seed;
    size_t count;
    belief pairs[]; /* of i beside j at i x count + j */
} learner;

static void learn(void *state, const bl_sighting *sighting)
{
    learner *self = state;
    belief *row = &self->pairs[sighting->app * self->count];
    double error = self->settings.error;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "measured slowdown", sighting->stream);
    double surprise = sighting->slowdown * (1 + gsl_ran_gaussian(rng, error)) - 1;
    double variance = error * error + MISFIT * MISFIT;
    for (size_t i = 0; i < sighting->count; i++) {
        bl_exposure to = sighting->exposures[i];
        surprise -= row[to.app].harm * to.amount;
        variance += row[to.app].variance * to.amount * to.amount;
    }
    for (size_t i = 0; i < sighting->count; i++) {
        bl_exposure to = sighting->exposures[i];
        double gain = row[to.app].variance * to.amount / variance;
        row[to.app].harm += gain * surprise;
        row[to.app].variance *= 1 - gain * to.amount;
    }
}

/* A pair that is kept apart is never seen again, so it has the benefit of the doubt. */
static void assess(const void *state, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms)
{
    const learner *self = state;
    bl_census census;
    bl_take_census(&census, tenants, count);
    for (size_t i = 0; i < count; i++) {
        double harm = 0, variance = 0;
        for (size_t k = 0; k < census.count; k++) {
            uint32_t app = census.present[k];
            int64_t others =
                census.of[app].cores - (app == tenants[i].app ? tenants[i].amount.cores : 0);
            double amount = (double)others / node->each.cores;
            belief pair = self->pairs[tenants[i].app * self->count + app];
            harm += pair.harm * amount;
            variance += pair.variance * amount * amount;
        }
        harms[i] = (bl_harm){{harm - self->settings.optimism * sqrt(variance)}};
    }
}

static void *create(const void *config, const bl_known_terms *terms, bl_profiles *profiles,
                    bl_notes *notes, bl_error *error)
{
    const settings *set = config;
    size_t count = bl_names_count(terms->apps) - 1;
    size_t size = sizeof(learner) + count * count * sizeof(belief);
    if (!bl_note(notes, error,
                 "Learning assumes that the site knows each job's application, and measures its "
                 "slowdown with an error of %s. Accounting records alone do not give that.",
                 bl_human_percent(set->error).text))
        return NULL;
    learner *self = bl_alloc(1, size, error);
    if (!self)
        return NULL;
    *self = (learner){*set, terms->seed, count};
    for (size_t cell = 0; cell < count * count; cell++)
        self->pairs[cell].variance = PRIOR_DOUBT * PRIOR_DOUBT;
    *profiles = (bl_profiles){self, assess, learn, size};
    return self;
}

static const bl_param params[] = {
    {BL_PARAM(settings, error, "error", REAL, "0.05",
              "the relative standard deviation of a measured slowdown"),
     .max = 1},
    {BL_PARAM(settings, optimism, "optimism", REAL, "1",
              "how many standard deviations are taken off a predicted slowdown"),
     .max = 10},
    {0},
};

const bl_profile_source bl_learned_profiles = {
    .component = {"learned", "What the measured slowdowns of jobs that have ended show", params,
                  sizeof(settings), NULL},
    .create = create,
};
