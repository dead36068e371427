#include "policies/plugin.h"

#include "sim/engine.h"
#include "sim/guests/guest.h"

static void *create(const void *config, bl_view *view, bl_error *error)
{
    bl_guest *self = bl_guest_open(BL_GUEST_POLICY, config, error);
    if (self && bl_engine_host(view, &self->policy, error) && bl_guest_start(self, view, error))
        return self;
    bl_guest_close(self);
    return NULL;
}

typedef bool job_hook(void *state, bl_view *view, const bl_request *job, bl_error *error);

static bool pass_on(bl_guest *self, job_hook *hook, bl_view *view, const bl_request *job,
                    bl_error *error)
{
    bl_error own;
    return !hook || hook(self->state, view, job, bl_guest_error(&own)) ||
           bl_fail(error, "plug-in %s: %s", self->policy.component.name, own.message);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((bl_guest *)state)->policy.arrive, view, job, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((bl_guest *)state)->policy.cancel, view, job, error);
}

static bool inherit(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((bl_guest *)state)->policy.inherit, view, job, error);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    bl_guest *self = state;
    bl_error own;
    return !self->policy.end ||
           self->policy.end(self->state, view, job, completed, bl_guest_error(&own)) ||
           bl_fail(error, "plug-in %s: %s", self->policy.component.name, own.message);
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    bl_guest *self = state;
    return self->policy.schedule(self->state, view, bl_guest_error(error));
}

#define HOOKS                                                                                      \
    .create = create, .destroy = bl_guest_close, .arrive = arrive, .end = end, .cancel = cancel,   \
    .inherit = inherit, .schedule = schedule

const bl_policy bl_policy_plugin = {.component = BL_PLUGIN_COMPONENT("policy"), HOOKS};
const bl_policy bl_policy_python = {
    .component = BL_PYTHON_COMPONENT("policy"), .traits = BL_HEEDS_LIMITS, HOOKS};

bool bl_plugin_traits(const void *config, uint32_t *traits, bl_error *error)
{
    bl_guest *probe = bl_guest_open(BL_GUEST_POLICY, config, error);
    if (!probe)
        return false;
    *traits = probe->policy.traits;
    bl_guest_close(probe);
    return true;
}
