#include "app/scenario/knob.h"

#include <string.h>

#include "base/spec.h"

bool bl_knob_find(bl_knob *knob, const char *name, bl_error *error)
{
    size_t length = strcspn(name, ".");
    *knob = (bl_knob){
        bl_option_find(bl_labelf("%.*s", (int)length, name).text, BL_OPTIONS_OF_RESULTS, error),
        name[length] ? name + length + 1 : NULL};
    return knob->option != NULL;
}

static bool set_option(const bl_option *option, const char *value, bl_scenario *scenario,
                       bl_error *error)
{
    bl_scenario one = {0};
    bool ok = bl_scenario_set(&one, option->param.name, value, error) &&
              bl_scenario_override(scenario, &one, error);
    bl_scenario_free(&one);
    return ok;
}

/* A component's later setting wins, so the parameter is simply added. */
static bool set_parameter(bl_knob knob, const char *value, bl_scenario *scenario, bool *applied,
                          bl_error *error)
{
    const char *name = knob.option->param.name, *current = bl_scenario_value(scenario, name, 0);
    current = current ? current : knob.option->param.preset;
    bl_spec spec = {0};
    *applied = current && bl_spec_parse(&spec, knob.option->catalog, current, error) &&
               bl_param_find(spec.component->params, knob.parameter, "parameter", error);
    bl_spec_free(&spec);
    if (!current)
        bl_error_set(error, "the scenario has no %s", name);
    if (!*applied)
        return !bl_error_is_memory(error);
    const char *quote = strpbrk(value, ",'") ? "\"" : "";
    char *text = bl_format(error, "%s%c%s=%s%s%s", current, strchr(current, ':') ? ',' : ':',
                           knob.parameter, quote, value, quote);
    bl_scenario_unset(scenario, name);
    bool ok = text && bl_scenario_set(scenario, name, text, error);
    free(text);
    return ok;
}

bool bl_knob_turn(bl_knob knob, const char *value, bl_scenario *scenario, bool *applied,
                  bl_error *error)
{
    if (knob.parameter && knob.option->catalog)
        return set_parameter(knob, value, scenario, applied, error);
    *applied = knob.parameter
                   ? bl_scenario_extend(scenario, knob.option, knob.parameter, value, error)
                   : set_option(knob.option, value, scenario, error);
    return *applied;
}

bl_title bl_knob_counted_nodes(const char *name)
{
    static const char prefix[] = "machine-set.nodes.";
    /* A group's name may hold dots. */
    const char *last = strrchr(name, '.');
    if (strncmp(name, prefix, strlen(prefix)) != 0 || strcmp(last, ".count") != 0 ||
        last < name + strlen(prefix))
        return (bl_title){""};
    const char *group = name + strlen(prefix);
    return bl_titlef("%.*s nodes", (int)(last - group), group);
}
