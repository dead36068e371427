#include "app/scenario/sources.h"

#include <string.h>
#include <unistd.h>

#include "base/spec.h"
#include "workloads/archive.h"
#include "workloads/machine/slurm_conf.h"
#include "workloads/machine/slurm_lines.h"

static bool add(bl_names *paths, const char *path, size_t length, bl_error *error)
{
    return bl_names_intern(paths, path, length, &(bl_name){0}, error);
}

static bool add_log(bl_names *paths, const char *argument, bl_error *error)
{
    char *path = NULL;
    bool ok = bl_archive_resolve(argument, &path, error) && add(paths, path, strlen(path), error);
    free(path);
    return ok;
}

static bool add_slurm_conf(bl_names *paths, const char *path, bl_error *error)
{
    bl_slurm_lines lines = {0};
    bool ok = bl_slurm_lines_read(&lines, path, error);
    for (size_t i = 0; ok && i < lines.count; i++)
        ok = add(paths, lines.items[i].place,
                 (size_t)(strrchr(lines.items[i].place, ':') - lines.items[i].place), error);
    bl_slurm_lines_free(&lines);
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
        ok = !path || add(paths, path, strlen(path), error);
    }
    bl_spec_free(&spec);
    return ok;
}

static bool add_setting(bl_names *paths, const bl_option *option, const char *text, bl_error *error)
{
    if (strcmp(option->param.name, "log") == 0)
        return add_log(paths, text, error);
    bool is_conf = false;
    if (strcmp(option->param.name, "machine") == 0 &&
        !bl_slurm_conf_recognise(text, &is_conf, error))
        return false;
    if (is_conf)
        return add(paths, text, strlen(text), error) && add_slurm_conf(paths, text, error);
    if (option->param.type == BL_PARAM_PATH || (option->may_name_file && access(text, F_OK) == 0))
        return add(paths, text, strlen(text), error);
    return !option->catalog || add_component_files(paths, option->catalog, text, error);
}

bool bl_scenario_sources(const bl_scenario *scenario, bl_names *paths, bl_error *error)
{
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        for (size_t i = 0; i < scenario->count; i++)
            if (scenario->items[i].option == option &&
                !add_setting(paths, option, scenario->items[i].text, error))
                return false;
    return true;
}
