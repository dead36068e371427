#include "app/scenario/policy_names.h"

#include <string.h>

#include "app/scenario/recorded_policy.h"
#include "policies/policies.h"

bool bl_parse_any_policy(bl_spec *spec, const char *text, bl_error *error)
{
    return bl_spec_parse(spec, bl_is_recorded(text) ? &bl_recorded_catalog : &bl_policy_catalog,
                         text, error);
}

bool bl_require_distinct_labels(const bl_scenario *scenario, bl_error *error)
{
    size_t count = bl_scenario_count(scenario, "policy");
    if (count < 2)
        return true;
    bl_spec *specs = bl_alloc(count, sizeof *specs, error);
    bool ok = specs != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = bl_parse_any_policy(&specs[i], bl_scenario_value(scenario, "policy", i), error);
        for (size_t k = 0; ok && k < i; k++)
            if ((specs[i].label || specs[k].label) &&
                strcmp(bl_spec_name(&specs[i]), bl_spec_name(&specs[k])) == 0)
                ok = bl_fail(error, "two policies are called '%.80s'; give each its own label",
                             bl_spec_name(&specs[i]));
    }
    for (size_t i = 0; specs && i < count; i++)
        bl_spec_free(&specs[i]);
    free(specs);
    return ok;
}
