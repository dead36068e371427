/* Scenarios as JSON, keyed by the options' long names. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "app/scenario/edition.h"
#include "app/scenario/series_option.h"
#include "base/spec.h"
#include "base/units.h"
#include "policies/value.h"
#include "sim/version.h"

static void add_value(cJSON *parent, const char *key, const bl_option *option, const char *text)
{
    const bl_param *param = &option->param;
    double number;
    bl_error unused;
    if ((param->type == BL_PARAM_INTEGER || param->type == BL_PARAM_REAL || option->is_series) &&
        bl_parse_real(text, &number, &unused))
        bl_json_add_number(parent, key, number);
    else if (param->type == BL_PARAM_FLAG &&
             (strcmp(text, "yes") == 0 || strcmp(text, "true") == 0))
        bl_json_add_flag(parent, key, true);
    else
        bl_json_add_text(parent, key, text);
}

void bl_scenario_to_json(const bl_scenario *scenario, unsigned groups, cJSON *parent)
{
    cJSON *object = bl_json_add_object(parent, "scenario");
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        const bl_param *param = &option->param;
        const char *text = bl_scenario_value(scenario, param->name, 0);
        if (!text && strcmp(param->name, "edition") == 0 && bl_needs_edition(scenario))
            text = G_STRINGIFY(BL_VALUE_EDITION);
        if (!(option->group & groups & BL_OPTIONS_OF_RESULTS) || !(text || param->preset))
            continue;
        if (!option->repeatable ||
            (option->is_bare_if_single && bl_scenario_count(scenario, param->name) == 1)) {
            add_value(object, param->name, option, text ? text : param->preset);
            continue;
        }
        cJSON *values = bl_json_add_array(object, param->name);
        for (size_t n = 0; (text = bl_scenario_value(scenario, param->name, n)); n++)
            add_value(values, NULL, option, text);
    }
}

/* The length of the part of `source` that must go before `path`. */
static int folder_length(const char *source, const char *path)
{
    const char *slash = source ? strrchr(source, '/') : NULL;
    return slash && *path != '/' && strcmp(path, "-") != 0 ? (int)(slash - source + 1) : 0;
}

/* A component's later setting wins, so each path is simply given again. */
static char *relocate_in_spec(const bl_spec *spec, const char *source, bl_error *error)
{
    char *text = bl_strdup(spec->text, error);
    for (const bl_param *param = spec->component->params; text && param && param->name; param++) {
        if (param->type != BL_PARAM_PATH)
            continue;
        const char *path = bl_param_text(param, spec->config);
        if (!path || folder_length(source, path) == 0)
            continue;
        char *longer = bl_format(error, "%s,%s=\"%.*s%s\"", text, param->name,
                                 folder_length(source, path), source, path);
        free(text);
        text = longer;
    }
    return text;
}

/* The option's text as it must be written from the working folder. */
static char *relocate(const bl_option *option, const char *text, const char *source,
                      bl_error *error)
{
    bl_spec spec;
    if (option->catalog && bl_spec_parse(&spec, option->catalog, text, error)) {
        char *relocated = relocate_in_spec(&spec, source, error);
        bl_spec_free(&spec);
        return relocated;
    }
    if (option->catalog && bl_error_is_memory(error))
        return NULL;
    bool is_path = option->param.type == BL_PARAM_PATH || option->names_output ||
                   (option->is_series && bl_series_path_length(text) > 0);
    if ((!is_path && !option->may_name_file) || folder_length(source, text) == 0)
        return bl_strdup(text, error);
    char *path = bl_format(error, "%.*s%s", folder_length(source, text), source, text);
    if (!path || is_path || strpbrk(text, "./") || access(path, F_OK) == 0)
        return path;
    free(path);
    return bl_strdup(text, error);
}

static bool set_scalar(bl_scenario *scenario, const bl_option *option, const cJSON *value,
                       const char *source, bl_error *error)
{
    char *text = bl_json_scalar_text(value, error);
    if (!text)
        return bl_fail_in(error, "%s", option->param.name);
    char *relocated = relocate(option, text, source, error);
    bool ok = relocated && bl_scenario_set(scenario, option->param.name, relocated, error);
    free(relocated);
    free(text);
    return ok;
}

bool bl_scenario_set_json(bl_scenario *scenario, const char *name, const cJSON *value,
                          const char *source, bl_error *error)
{
    const bl_option *option = bl_option_find(name, ~0U, error);
    if (!option)
        return false;
    if (!cJSON_IsArray(value) || !option->repeatable)
        return cJSON_IsNull(value) || set_scalar(scenario, option, value, source, error);
    for (const cJSON *item = value->child; item; item = item->next)
        if (!set_scalar(scenario, option, item, source, error))
            return false;
    return true;
}

bool bl_scenario_from_json(bl_scenario *scenario, const cJSON *object, const char *source,
                           bl_error *error)
{
    if (!cJSON_IsObject(object))
        return bl_fail(error, "a scenario is an object of options, such as {\"policy\": \"easy\"}");
    for (const cJSON *item = object->child; item; item = item->next) {
        bool is_file_format = strcmp(item->string, "format") == 0 && cJSON_IsNumber(item);
        if (!is_file_format && !bl_scenario_set_json(scenario, item->string, item, source, error))
            return false;
    }
    return true;
}

bool bl_scenario_read(bl_scenario *scenario, const char *path, bl_error *error)
{
    cJSON *file = bl_json_read(path, error);
    if (!file)
        return false;
    /* A result holds paths as they were on its command line, not relative to itself. */
    const cJSON *inner = bl_json_at(file, "version") ? bl_json_at(file, "scenario") : NULL;
    bool ok = bl_scenario_from_json(scenario, inner ? inner : file, inner ? NULL : path, error) ||
              bl_fail_in(error, "%s", path);
    cJSON_Delete(file);
    return ok && (!bl_needs_edition(scenario) || bl_assume_first_edition(scenario, error));
}

bool bl_scenario_copy_with_whole_paths(bl_scenario *copy, const bl_scenario *scenario,
                                       bl_error *error)
{
    char *here = g_get_current_dir(), *source = g_strconcat(here, "/", NULL);
    bool ok = true;
    for (const bl_setting *each = scenario->items; ok && each < scenario->items + scenario->count;
         each++)
        ok = set_scalar(copy, each->option,
                        &(cJSON){.type = cJSON_String, .valuestring = each->text}, source, error);
    g_free(here);
    g_free(source);
    return ok;
}

char *bl_scenario_print(const bl_scenario *scenario, bl_error *error)
{
    cJSON *full = cJSON_CreateObject(), *file = cJSON_CreateObject();
    const cJSON *member;
    bl_scenario_to_json(scenario, BL_OPTIONS_OF_RESULTS, full);
    bl_json_add_number(file, "format", BL_FILE_FORMAT);
    cJSON_ArrayForEach (member, bl_json_at(full, "scenario"))
        if (bl_scenario_count(scenario, member->string) > 0 ||
            strcmp(member->string, "edition") == 0)
            bl_json_add(file, member->string, cJSON_Duplicate(member, true));
    char *text = bl_json_check(full, error) ? bl_json_print(file, error) : NULL;
    cJSON_Delete(full);
    cJSON_Delete(file);
    return text;
}
