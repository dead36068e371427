/* A predictor that heeds how sure users say they are. It takes the logarithm of a job's run time
 * over its request to be the mean so far at its level of confidence, plus what the user's last two
 * jobs were off from the means of theirs. */
#include <math.h>

#include "batchlab/job_features.h"
#include "models/estimates/estimates.h"

enum {
    UNSTATED = BL_TOP_CONFIDENCE + 1
};

typedef struct surprises {
    double latest, before;
} surprises;

typedef struct predictor {
    uint32_t feature;
    double means[UNSTATED + 1], counts[UNSTATED + 1]; /* by level */
    BL_VEC(surprises) users;
} predictor;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    uint32_t feature = bl_view_feature(view, "confidence", error);
    predictor *self = feature ? bl_alloc(1, sizeof *self, error) : NULL;
    if (self)
        self->feature = feature;
    return self;
}

static void destroy(void *state)
{
    free(((predictor *)state)->users.items);
    free(state);
}

static bool find_level(const predictor *self, bl_view *view, const bl_request *job, size_t *level,
                       bl_error *error)
{
    double stated = bl_view_number(view, job, self->feature);
    *level = stated >= 0 && stated <= BL_TOP_CONFIDENCE ? (size_t)lround(stated) : UNSTATED;
    return *level != UNSTATED || !*bl_view_text(view, job, self->feature) ||
           bl_fail(error,
                   "a job's confidence is '%.40s'; in that column of the log give a number from 0 "
                   "to %d, or nothing",
                   bl_view_text(view, job, self->feature), BL_TOP_CONFIDENCE);
}

static bool predict(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error)
{
    const predictor *self = state;
    size_t level;
    if (!find_level(self, view, job, &level, error))
        return false;
    surprises user = job->user < self->users.count ? self->users.items[job->user] : (surprises){0};
    double used = exp(fmin(self->means[level] + (user.latest + user.before) / 2, 0));
    *planned = llround(used * (double)job->limit);
    return true;
}

static bool learn(void *state, bl_view *view, const bl_request *job, bl_time runtime,
                  bl_error *error)
{
    predictor *self = state;
    size_t level;
    if (!find_level(self, view, job, &level, error))
        return false;
    if (!bl_vec_extend(&self->users, (size_t)job->user + 1, error))
        return false;
    double used = log(fmin((double)BL_MAX(runtime, 1) / (double)job->limit, 1));
    self->means[level] += (used - self->means[level]) / ++self->counts[level];
    surprises *user = &self->users.items[job->user];
    if (job->user)
        *user = (surprises){.latest = used - self->means[level], .before = user->latest};
    return true;
}

const bl_predictor bl_predictor_confidence = {
    .component = {.name = "confidence",
                  .summary = "The part of the request used by jobs of equal stated confidence, "
                             "and by the user's last two"},
    .create = create,
    .destroy = destroy,
    .predict = predict,
    .learn = learn,
};
