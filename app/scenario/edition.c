#include "app/scenario/edition.h"

#include <string.h>
#include <strings.h>

#include "policies/value.h"

static bool has_editions(const char *policy)
{
    const char *name = bl_policy_value.component.name;
    policy += strspn(policy, " \t");
    return strcspn(policy, ": \t") == strlen(name) && strncasecmp(policy, name, strlen(name)) == 0;
}

bool bl_needs_edition(const bl_scenario *scenario)
{
    const char *policy;
    for (size_t i = 0; (policy = bl_scenario_value(scenario, "policy", i)); i++)
        if (has_editions(policy))
            return true;
    return false;
}

bool bl_assume_first_edition(bl_scenario *scenario, bl_error *error)
{
    return bl_scenario_count(scenario, "edition") > 0 ||
           bl_scenario_set(scenario, "edition", "1", error);
}

void bl_apply_edition(const bl_options *options, bl_spec *policy)
{
    bl_value_config *config = policy->config;
    if (policy->component == &bl_policy_value.component && config->edition == 0)
        config->edition = options->edition;
}

bool bl_applies_old_edition(const bl_scenario *scenario)
{
    int64_t edition = bl_scenario_options(scenario).edition;
    const char *policy;
    for (size_t i = 0; (policy = bl_scenario_value(scenario, "policy", i)); i++)
        if (has_editions(policy) && !strcasestr(policy, "edition"))
            return edition > 0 && edition < BL_VALUE_EDITION;
    return false;
}
