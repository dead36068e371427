/* The learner of sim/learner.h, as a predictor for any policy. */
#include "models/estimates/estimates.h"
#include "sim/learner.h"

typedef struct learned_config {
    double quantile;
} learned_config;

typedef struct learned {
    const learned_config *config;
    bl_learner *learner;
} learned;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)view;
    learned made = {config, bl_learner_create(error)};
    learned *self = made.learner ? bl_duplicate(&made, 1, sizeof made, error) : NULL;
    if (!self)
        bl_learner_destroy(made.learner);
    return self;
}

static void destroy(void *state)
{
    bl_learner_destroy(((learned *)state)->learner);
    free(state);
}

static bool predict(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error)
{
    const learned *self = state;
    if (!bl_learner_meet(self->learner, view, job, error))
        return false;
    *planned = bl_learner_quantile(self->learner, job, self->config->quantile);
    return true;
}

static bool learn(void *state, bl_view *view, const bl_request *job, bl_time runtime,
                  bl_error *error)
{
    (void)view, (void)error;
    bl_learner *learner = ((learned *)state)->learner;
    bl_learner_learn(learner, job, runtime);
    bl_learner_forget(learner, job);
    return true;
}

static const bl_param params[] = {BL_QUANTILE_PARAM(learned_config, quantile, "0.5"), {0}};

const bl_predictor bl_predictor_learned = {
    .component = {"learned", "Learns which of a user's past jobs a new one will resemble", params,
                  sizeof(learned_config), NULL},
    .create = create,
    .destroy = destroy,
    .predict = predict,
    .learn = learn,
};
