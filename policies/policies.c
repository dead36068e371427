#include "policies/policies.h"

#include <string.h>

#include "policies/plugin.h"

/* To add a policy, define `const bl_policy bl_policy_NAME` in a new file and name it here. */
// clang-format off
#define POLICIES(X) \
    X(fcfs) X(easy) X(sjbf) X(cons) X(prio) X(ga) X(value) \
    X(firstprice) X(firstreward) X(lifo) X(saf) X(wfp3) X(unicef) X(f1) X(score) X(weighted) \
    X(responsive) X(shift) X(slurm) X(plugin) X(python)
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

bool bl_policy_may_heed_priority(const bl_spec *spec)
{
    const bl_policy *policy = (const bl_policy *)spec->component;
    const bl_param *params = policy->component.params;
    bl_error unused;
    if (policy == &bl_policy_score)
        return strstr(bl_param_text(bl_param_find(params, "formula", "", &unused), spec->config),
                      "priority") != NULL;
    if (policy == &bl_policy_weighted) {
        double weight;
        memcpy(&weight,
               (const char *)spec->config + bl_param_find(params, "queue", "", &unused)->offset,
               sizeof weight);
        return weight != 0;
    }
    return policy == &bl_policy_prio || policy == &bl_policy_ga || policy == &bl_policy_slurm ||
           policy == &bl_policy_plugin || policy == &bl_policy_python;
}
