/* Timers and failures may fire for simulated centuries, which would pass for a hang. So mk/fuzz.mk
 * has the linker send calls of bl_simulate here, where the policy gives up after many passes. */
#include "sim/engine.h"

enum {
    PASSES_MAX = 3000
};

static const bl_policy *real_policy;
static size_t passes;

static bool schedule_within_budget(void *state, bl_view *view, bl_error *error)
{
    return ++passes <= PASSES_MAX ? real_policy->schedule(state, view, error)
                                  : bl_fail(error, "too many passes to replay quickly");
}

__typeof__(bl_simulate) __real_bl_simulate, __wrap_bl_simulate;

bool __wrap_bl_simulate(const bl_setup *setup, bl_schedule *schedule, bl_error *error)
{
    real_policy = (const bl_policy *)setup->policy->component;
    passes = 0;
    bl_policy policy = *real_policy;
    policy.schedule = schedule_within_budget;
    bl_spec spec = *setup->policy;
    spec.component = &policy.component;
    bl_setup bounded = *setup;
    bounded.policy = &spec;
    return __real_bl_simulate(&bounded, schedule, error);
}
