#include "app/prepare/knob_value.h"

#include <string.h>
#include <strings.h>

#include "app/prepare/site/site_settings.h"
#include "policies/policies.h"
#include "workloads/machine/change.h"

static bool keep(bl_knob_value *value, const char *text, bl_error *error)
{
    return !text || (value->text = bl_strdup(text, error)) != NULL;
}

static const char *last_value(const bl_scenario *scenario, const bl_option *option)
{
    size_t count = bl_scenario_count(scenario, option->param.name);
    return count ? bl_scenario_value(scenario, option->param.name, count - 1)
                 : option->param.preset;
}

static bool find_of_option(bl_knob_value *value, const bl_option *option,
                           const bl_experiment *experiment, bl_error *error)
{
    const bl_param *param = value->param = &option->param;
    const char *given = last_value(experiment->scenario, option);
    const bl_machine *machine = &experiment->site.machine;
    bl_label room;
    if (strcmp(param->name, "procs") == 0 && bl_machine_is_pool(machine))
        return keep(value, bl_exact_integer(machine->cores).text, error);
    if (option->catalog == &bl_selection_catalog && !given)
        return keep(value, option->catalog->components[0]->name, error);
    if (param->type == BL_PARAM_FLAG || param->type == BL_PARAM_CHOICE)
        return keep(value, bl_param_get(param, &experiment->options, &room), error);
    /* A value of such an option is one more rule, and takes the place of none. */
    return option->combining != BL_REPLACES || keep(value, given, error);
}

/* `list` may be NULL. */
static bool find_in_list(bl_knob_value *value, bl_knob knob, const char *list, bl_error *error)
{
    const char *found = NULL;
    char *copy = bl_strdup(list ? list : "", error), *rest = copy, *key, *text;
    while (copy && bl_next_setting(&rest, &key, &text, &(bl_error){""}) && key)
        found = strcasecmp(key, knob.parameter) == 0 ? text : found;
    bool ok = copy && keep(value, found, error);
    free(copy);
    return ok;
}

static bool find_in_component(bl_knob_value *value, bl_knob knob, const bl_experiment *experiment,
                              bl_error *error)
{
    const char *given = last_value(experiment->scenario, knob.option);
    bl_spec spec = {0};
    bool is_known =
        given &&
        (knob.option->catalog == &bl_policy_catalog
             ? bl_site_parse_policy(&experiment->site, given, &spec, error)
             : bl_spec_parse(&spec, knob.option->catalog, given, error)) &&
        (value->param = bl_param_find(spec.component->params, knob.parameter, "parameter", error));
    bl_label room;
    bool ok = !is_known ? !given || !bl_error_is_memory(error)
              : strcmp(value->param->name, BL_ANY_PARAMETER) == 0
                  ? find_in_list(value, knob, strchr(given, ':') + 1, error)
                  : keep(value, bl_param_get(value->param, spec.config, &room), error);
    bl_spec_free(&spec);
    return ok;
}

bool bl_find_knob_value(bl_knob_value *value, bl_knob knob, const bl_experiment *experiment,
                        bl_error *error)
{
    *value = (bl_knob_value){0};
    const char *name = knob.option->param.name;
    bl_label room;
    if (!knob.parameter)
        return find_of_option(value, knob.option, experiment, error);
    if (knob.option->catalog)
        return find_in_component(value, knob, experiment, error);
    if (strcmp(name, "machine-set") == 0)
        return keep(value, bl_machine_get(&experiment->site.machine, knob.parameter, &room), error);
    bl_name queue = strcmp(name, "queue-priorities") == 0
                        ? bl_names_find(&experiment->log->names.queues, knob.parameter)
                        : 0;
    return queue
               ? keep(value, bl_exact_integer(experiment->site.queues[queue].priority).text, error)
               : find_in_list(value, knob, last_value(experiment->scenario, knob.option), error);
}
