#include "app/questions/sweep/layouts.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "app/scenario/scenario.h"
#include "models/charging/charging.h"
#include "sim/version.h"

static bool has_layout(const cJSON *run, const cJSON *layout)
{
    const cJSON *a = bl_json_at(run, "scenario")->child, *b = bl_json_at(layout, "scenario")->child;
    while (a && b && strcmp(a->string, b->string) == 0 && cJSON_IsArray(a) == cJSON_IsArray(b)) {
        a = a->next;
        b = b->next;
    }
    return !a && !b && strcmp(bl_json_text(run, "version"), bl_json_text(layout, "version")) == 0;
}

static void learn_from(bl_layouts *layouts, const cJSON *run)
{
    const char *version = bl_json_text(run, "version");
    if (!*version || strcmp(version, BL_VERSION) == 0 ||
        !cJSON_IsObject(bl_json_at(run, "scenario")))
        return;
    for (const cJSON *known = layouts->runs->child; known; known = known->next)
        if (has_layout(run, known))
            return;
    cJSON *layout = bl_json_add_object(layouts->runs, NULL);
    bl_json_add_text(layout, "version", version);
    bl_json_add(layout, "scenario", cJSON_Duplicate(bl_json_at(run, "scenario"), true));
}

static bool read_run(bl_layouts *layouts, const char *folder, const char *name, bl_error *error)
{
    const char *extension = strrchr(name, '.');
    if (!extension || strcmp(extension, ".json") != 0)
        return true;
    char *path = bl_format(error, "%s/%s", folder, name);
    cJSON *run = path ? bl_json_read(path, error) : NULL;
    free(path);
    if (!run)
        return !bl_error_is_memory(error);
    learn_from(layouts, run);
    cJSON_Delete(run);
    return bl_json_check(layouts->runs, error);
}

bool bl_layouts_read(bl_layouts *layouts, const char *folder, bl_error *error)
{
    *layouts = (bl_layouts){cJSON_CreateArray(), cJSON_CreateObject()};
    bl_scenario_to_json(&(bl_scenario){0}, BL_OPTIONS_OF_RESULTS, layouts->defaults);
    char *runs = bl_format(error, "%s/runs", folder);
    bool ok =
        runs && bl_json_check(layouts->runs, error) && bl_json_check(layouts->defaults, error);
    DIR *files = ok ? opendir(runs) : NULL;
    if (ok && !files && errno == ENOMEM)
        ok = bl_fail_memory(error);
    for (const struct dirent *file; ok && files && (file = readdir(files));)
        ok = read_run(layouts, runs, file->d_name, error);
    if (files)
        closedir(files);
    free(runs);
    return ok;
}

void bl_layouts_free(bl_layouts *layouts)
{
    cJSON_Delete(layouts->runs);
    cJSON_Delete(layouts->defaults);
}

const char *bl_layouts_before(const bl_layouts *layouts, const char *version)
{
    const char *latest = NULL;
    for (const cJSON *layout = layouts->runs->child; layout; layout = layout->next) {
        const char *candidate = bl_json_text(layout, "version");
        if ((!version || strverscmp(candidate, version) < 0) &&
            (!latest || strverscmp(candidate, latest) > 0))
            latest = candidate;
    }
    return latest;
}

/* Our value of the option that `example` stands for, as a list only if that is one. NULL if we have
 * no such value. */
static const cJSON *value_like(const cJSON *example, const cJSON *scenario)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(scenario, example->string);
    if (!cJSON_IsArray(value) || cJSON_IsArray(example))
        return value;
    return cJSON_GetArraySize(value) == 1 ? value->child : NULL;
}

/* What a version wrote for our `value`. Version 0.1.0 knew no machine's own charging, and had su
 * as its default. */
static cJSON *copy_for(const char *version, const cJSON *example, const cJSON *value)
{
    bool was_su = strcmp(version, "0.1.0") == 0 && strcmp(example->string, "charging") == 0 &&
                  cJSON_IsString(value) && strcmp(value->valuestring, BL_MACHINE_CHARGING) == 0;
    return was_su ? cJSON_CreateString("su") : cJSON_Duplicate(value, true);
}

/* A layout must have a value for each of its options, and may lack only options at their default.
 */
static bool can_express(const cJSON *examples, const cJSON *scenario, const cJSON *defaults)
{
    for (const cJSON *example = examples->child; example; example = example->next)
        if (!value_like(example, scenario))
            return false;
    for (const cJSON *option = scenario->child; option; option = option->next)
        if (!cJSON_GetObjectItemCaseSensitive(examples, option->string) &&
            !cJSON_Compare(option, cJSON_GetObjectItemCaseSensitive(defaults, option->string),
                           true))
            return false;
    return true;
}

bool bl_layout_apply(const bl_layouts *layouts, const cJSON *layout, const cJSON *ours,
                     cJSON **theirs, bl_error *error)
{
    const cJSON *examples = bl_json_at(layout, "scenario"),
                *scenario = bl_json_at(ours, "scenario");
    *theirs = NULL;
    if (!can_express(examples, scenario, bl_json_at(layouts->defaults, "scenario")))
        return true;
    *theirs = cJSON_CreateObject();
    bl_json_add_text(*theirs, "version", bl_json_text(layout, "version"));
    cJSON *options = bl_json_add_object(*theirs, "scenario");
    for (const cJSON *example = examples->child; example; example = example->next)
        bl_json_add(
            options, example->string,
            copy_for(bl_json_text(layout, "version"), example, value_like(example, scenario)));
    bl_json_add(*theirs, "inputs", cJSON_Duplicate(bl_json_at(ours, "inputs"), true));
    return bl_json_check(*theirs, error);
}
