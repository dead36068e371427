/* The predictors `plugin` and `python` run a guest, passing every call on to it. */
#include "models/estimates/estimates.h"
#include "sim/guests/guest.h"

static void *create(const void *config, bl_view *view, bl_error *error)
{
    return bl_guest_create(BL_GUEST_PREDICTOR, config, view, error);
}

static bool blame(const bl_guest *self, const bl_error *own, bl_error *error)
{
    return bl_fail(error, "predictor %s: %s", self->given->whole, own->message);
}

static bool predict(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error)
{
    bl_guest *self = state;
    bl_error own;
    return self->predictor.predict(self->state, view, job, planned, bl_guest_error(&own)) ||
           blame(self, &own, error);
}

static bool correct(void *state, bl_view *view, const bl_request *job, bl_time outlived,
                    bl_time *planned, bl_error *error)
{
    bl_guest *self = state;
    bl_error own;
    return !self->predictor.correct ||
           self->predictor.correct(self->state, view, job, outlived, planned,
                                   bl_guest_error(&own)) ||
           blame(self, &own, error);
}

static bool learn(void *state, bl_view *view, const bl_request *job, bl_time runtime,
                  bl_error *error)
{
    bl_guest *self = state;
    bl_error own;
    return !self->predictor.learn ||
           self->predictor.learn(self->state, view, job, runtime, bl_guest_error(&own)) ||
           blame(self, &own, error);
}

#define HOOKS                                                                                      \
    .create = create, .destroy = bl_guest_close, .predict = predict, .correct = correct,           \
    .learn = learn

const bl_predictor bl_predictor_from_plugin = {.component = BL_PLUGIN_COMPONENT("predictor"),
                                               HOOKS};
const bl_predictor bl_predictor_from_python = {.component = BL_PYTHON_COMPONENT("predictor"),
                                               HOOKS};
