#include "app/prepare/sources.h"

#include <string.h>
#include <unistd.h>

#include "app/prepare/site/machine_charging.h"
#include "app/prepare/site/site_files.h"
#include "app/scenario/series_option.h"
#include "base/spec.h"
#include "workloads/archive.h"

static bool add(bl_names *paths, const char *path, bl_error *error)
{
    return bl_names_intern(paths, path, strlen(path), &(bl_name){0}, error);
}

static bool add_log(bl_names *paths, const char *argument, bl_error *error)
{
    char *path = NULL;
    bool ok = bl_archive_resolve(argument, &path, error) && add(paths, path, error);
    free(path);
    return ok;
}

static bool add_site_files(bl_names *paths, const bl_scenario *scenario, bl_error *error)
{
    bl_site_files files;
    bool ok = bl_site_files_find(&files, scenario, error);
    for (size_t i = 0; ok && i < files.list.count; i++) {
        const bl_site_file *file = &files.list.items[i];
        ok = add(paths, file->path, error) && (!files.scheduler->list_includes ||
                                               files.scheduler->list_includes(file, paths, error));
    }
    bl_site_files_free(&files);
    return ok;
}

static bool add_component_files(bl_names *paths, const bl_catalog *catalog, const char *text,
                                bl_error *error)
{
    bl_spec spec;
    /* It may be a file's name, or a word that stands for no component. */
    if (!bl_spec_parse(&spec, catalog, text, error))
        return !bl_error_is_memory(error);
    bool ok = true;
    for (const bl_param *param = spec.component->params; ok && param && param->name; param++) {
        const char *path = param->type == BL_PARAM_PATH ? bl_param_text(param, spec.config) : NULL;
        ok = !path || add(paths, path, error);
    }
    bl_spec_free(&spec);
    return ok;
}

static bool add_setting(bl_names *paths, const bl_option *option, const char *text, bl_error *error)
{
    if (strcmp(option->param.name, "log") == 0)
        return add_log(paths, text, error);
    if (strcmp(option->param.name, "site") == 0)
        return true; /* Its files count, and not the folder. */
    if (option->is_series) {
        size_t length = bl_series_path_length(text);
        return length == 0 || bl_names_intern(paths, text, length, &(bl_name){0}, error);
    }
    if (option->param.type == BL_PARAM_PATH || (option->may_name_file && access(text, F_OK) == 0))
        return add(paths, text, error);
    return !option->catalog || add_component_files(paths, option->catalog, text, error);
}

/* The files of a scheme that the machine names. */
static bool add_charging_files(bl_names *paths, const bl_scenario *scenario, bl_error *error)
{
    bl_scenario chosen = {0};
    bool ok = bl_foresee_charging(&chosen, scenario, error) &&
              (chosen.count == 0 ||
               add_setting(paths, chosen.items[0].option, chosen.items[0].text, error));
    bl_scenario_free(&chosen);
    return ok;
}

bool bl_scenario_sources(const bl_scenario *scenario, bl_names *paths, bl_error *error)
{
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        for (size_t i = 0; i < scenario->count; i++)
            if (scenario->items[i].option == option &&
                !add_setting(paths, option, scenario->items[i].text, error))
                return false;
        /* The order is part of the keys of stored sweeps, so these must follow the machine. */
        if (strcmp(option->param.name, "machine") == 0 && !add_site_files(paths, scenario, error))
            return false;
    }
    return add_charging_files(paths, scenario, error);
}

bool bl_result_set_files(cJSON *result, const bl_names *paths, const bl_digests *known,
                         bl_error *error)
{
    cJSON *input = bl_json_at(result, "input");
    if (!cJSON_IsObject(input))
        return true;
    cJSON_DeleteItemFromObjectCaseSensitive(input, "files");
    cJSON *files = bl_json_add_array(input, "files");
    for (bl_name p = 1; p < bl_names_count(paths); p++) {
        const char *path = bl_names_text(paths, p);
        const bl_digest *digest = known ? bl_digests_find(known, path) : NULL;
        bl_digest fresh;
        if (!digest && bl_digest_file(path, &fresh, error))
            digest = &fresh;
        if (!digest && bl_error_is_memory(error))
            return false;
        cJSON *file = bl_json_add_object(files, NULL);
        bl_json_add_text(file, "path", path);
        bl_json_add_text(file, "sha256", digest ? digest->hex : NULL);
    }
    return true;
}

bool bl_result_add_sources(cJSON *result, const bl_scenario *scenario, const bl_digests *known,
                           bl_error *error)
{
    bl_names paths = {0};
    bool ok = bl_scenario_sources(scenario, &paths, error) &&
              bl_result_set_files(result, &paths, known, error);
    bl_names_free(&paths);
    return ok;
}

bool bl_hash_sources(const bl_scenario *scenario, bl_digests *known, bl_error *error)
{
    bl_names paths = {0};
    bool ok = bl_scenario_sources(scenario, &paths, error);
    for (bl_name p = 1; ok && p < bl_names_count(&paths); p++)
        ok = bl_digests_add(known, bl_names_text(&paths, p), error) || !bl_error_is_memory(error);
    bl_names_free(&paths);
    return ok;
}
