/* Our best policy for bounded slowdown: EASY backfilling by Smith's rule, with learnt run times.
 *
 * A second of waiting adds 1 / (run time) to a job's slowdown, so the mean is least if jobs go by
 * that urgency over the processor time that they take. Both are expectations over what the learner
 * believes. So a job that may well fail at once goes early, even if it more likely runs for hours.
 *
 * That ratio also grows by a factor of e for each `ageing` that a job waits. Two jobs' order then
 * never changes, so the queue can be indexed. */
#include <math.h>

#include "policies/backfill/backfill.h"
#include "sim/learner.h"
#include "sim/site_view.h"

typedef struct responsive_config {
    bl_time ageing, max_wait;
    double quantile;
} responsive_config;

typedef struct responsive {
    const responsive_config *config;
    bl_learner *learner;
    void *backfiller;
} responsive;

static double score(bl_view *view, const bl_request *job)
{
    (void)view;
    const responsive *self = *bl_view_note(job);
    bl_runtime_belief belief = bl_learner_belief(self->learner, job);
    return log(belief.urgency / (belief.mean * job->shape.cores)) -
           (double)job->arrival / (double)self->config->ageing;
}

static bool meet(responsive *self, bl_view *view, const bl_request *job, bl_error *error)
{
    *bl_view_note(job) = self;
    return bl_learner_meet(self->learner, view, job, error);
}

static bool predict(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error)
{
    responsive *self = state;
    if (!meet(self, view, job, error))
        return false;
    *planned = bl_learner_quantile(self->learner, job, self->config->quantile);
    return true;
}

static void destroy(void *state)
{
    responsive *self = state;
    if (self->backfiller)
        bl_backfill_destroy(self->backfiller);
    bl_learner_destroy(self->learner);
    free(self);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    static const bl_predictor own = {.predict = predict};
    responsive *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->config = config;
    bl_ranking ranking = {score, .max_wait = self->config->max_wait};
    if ((self->learner = bl_learner_create(error)) &&
        (self->backfiller = bl_backfill_create(bl_ranked_queue(view, &ranking, error),
                                               BL_BACKFILL_IN_ORDER, error)) &&
        bl_view_default_predictor(view, &own, self, error))
        return self;
    destroy(self);
    return NULL;
}

/* Under another predictor, the learner has not met the job yet. */
static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    responsive *self = state;
    return (*bl_view_note(job) || meet(self, view, job, error)) &&
           bl_backfill_arrive(self->backfiller, view, job, error);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    responsive *self = state;
    if (completed)
        bl_learner_learn(self->learner, job, bl_view_now(view) - job->start);
    bl_learner_forget(self->learner, job);
    return bl_backfill_end(self->backfiller, view, job, completed, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    responsive *self = state;
    bool ok = bl_backfill_cancel(self->backfiller, view, job, error);
    bl_learner_forget(self->learner, job);
    return ok;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    return bl_backfill_schedule(((responsive *)state)->backfiller, view, error);
}

#define PARAM(...) BL_PARAM(responsive_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(ageing, "ageing", DURATION, "12h", "the wait that raises a job's rank by a factor of e"),
     .min = 1, .max = 1e9},
    {PARAM(max_wait, "max-wait", DURATION, "10d",
           "jobs that have waited this long go first, oldest first")},
    BL_QUANTILE_PARAM(responsive_config, quantile, "0.7"),
    {0},
};

const bl_policy bl_policy_responsive = {
    .component = {"responsive", "Our best for bounded slowdown: it learns run times as it goes",
                  params, sizeof(responsive_config), NULL},
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .schedule = schedule,
};
