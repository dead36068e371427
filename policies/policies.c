#include "policies/policies.h"

#include "policies/plugin.h"

/* To add a policy, define `const bl_policy bl_policy_NAME` in a new file and name it here. */
// clang-format off
#define POLICIES(X) \
    X(fcfs) X(easy) X(sjbf) X(cons) X(prio) X(ga) X(value) \
    X(firstprice) X(firstreward) X(saf) X(wfp3) X(unicef) X(f1) X(score) X(weighted) \
    X(slurm) X(plugin)
// clang-format on

#define DECLARE(name) extern const bl_policy bl_policy_##name;
#define LIST(name) &bl_policy_##name.component,

POLICIES(DECLARE)

const bl_catalog bl_policy_catalog = {
    .kind = "policy",
    .components = (const bl_component *const[]){POLICIES(LIST) NULL},
    .takes_labels = true,
};

bool bl_policy_traits(const bl_spec *policy, uint32_t *traits, bl_error *error)
{
    *traits = ((const bl_policy *)policy->component)->traits;
    return policy->component != &bl_policy_plugin.component ||
           bl_plugin_traits(policy->config, traits, error);
}
