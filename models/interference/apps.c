#include "models/interference/apps.h"

#include <string.h>

#include "base/json.h"
#include "base/preset.h"
#include "base/suggest.h"
#include "base/units.h"
#include "sim/workload.h"

#define NAME_LENGTH_MAX (sizeof(bl_label) - 1)

const char *const bl_contended_names[BL_CONTENDED] = {"memory", "l3", "network"};

uint32_t bl_apps_find(const bl_apps *apps, const char *name)
{
    if (strlen(name) > NAME_LENGTH_MAX)
        return BL_NO_APP;
    bl_name found = bl_names_find(&apps->names, bl_in_lower_case(name).text);
    return found ? found - 1 : BL_NO_APP;
}

uint32_t bl_apps_require(const bl_apps *apps, const char *name, bl_error *error)
{
    uint32_t app = bl_apps_find(apps, name);
    if (app != BL_NO_APP)
        return app;
    bl_suggestion suggestion = {.unknown = name};
    for (bl_name known = 1; known < bl_names_count(&apps->names); known++)
        bl_suggestion_offer(&suggestion, bl_names_text(&apps->names, known));
    bl_suggestion_explain(&suggestion, "application", error);
    return BL_NO_APP;
}

bool bl_apps_put(bl_apps *apps, const char *name, const bl_app *app, bl_error *error)
{
    size_t length = strlen(name);
    if (length == 0 || length > NAME_LENGTH_MAX)
        return bl_fail(error, "an application needs a name of 1 to %zu bytes", NAME_LENGTH_MAX);
    uint32_t known = bl_apps_find(apps, name);
    if (known != BL_NO_APP) {
        apps->list.items[known] = *app;
        return true;
    }
    if (apps->list.count == BL_APPS_MAX)
        return bl_fail(error, "there may be at most %d applications", BL_APPS_MAX);
    return bl_names_intern(&apps->names, bl_in_lower_case(name).text, length, &(bl_name){0},
                           error) &&
           bl_vec_push(&apps->list, *app, error);
}

static bool read_by_resource(const cJSON *entry, const char *key, double most, double *values,
                             bl_error *error)
{
    bl_param params[BL_CONTENDED + 1] = {{0}};
    for (size_t r = 0; r < BL_CONTENDED; r++)
        params[r] =
            (bl_param){bl_contended_names[r], BL_PARAM_REAL, r * sizeof *values, .max = most};
    const cJSON *object = bl_json_at(entry, key);
    return !object || bl_json_configure(object, params, NULL, values, error) ||
           bl_fail_in(error, "%s", key);
}

static bool read_storage(const cJSON *entry, struct bl_app_storage *storage, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(struct bl_app_storage, rate, "rate", SIZE, NULL, "moved in a second")},
        {BL_PARAM(struct bl_app_storage, time, "time", REAL, NULL, "the fraction spent on I/O"),
         .min = 1e-6, .max = 1},
        {0},
    };
    const cJSON *object = bl_json_at(entry, "storage");
    if (object && !bl_json_configure(object, params, NULL, storage, error))
        return bl_fail_in(error, "storage");
    return storage->rate == 0 || storage->time > 0 ||
           bl_fail(error, "storage: give \"time\" too, the fraction of its time that goes on I/O");
}

static bool read_app(const cJSON *entry, bl_app *app, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(bl_app, gpu, "gpu", FLAG, "no", "whether it runs on GPUs")},
        {BL_PARAM(bl_app, cores, "cores", INTEGER, "1", "at which its demand holds"), .min = 1,
         .max = BL_CORES_MAX},
        {BL_PARAM(bl_app, serial, "serial", REAL, "0", "its serial fraction"), .max = 1},
        {BL_PARAM(bl_app, weight, "weight", REAL, "0", "in the default mix"), .max = 1e9},
        {0},
    };
    return bl_json_configure(entry, params,
                             BL_CHOICES("name", "description", "demand", "sensitivity", "storage"),
                             app, error) &&
           read_by_resource(entry, "demand", 1, app->demand, error) &&
           read_by_resource(entry, "sensitivity", 100, app->sensitivity, error) &&
           read_storage(entry, &app->storage, error);
}

static bool read_apps(bl_apps *apps, const cJSON *tree, bl_error *error)
{
    static const bl_param none[] = {{0}};
    if (!bl_json_configure(tree, none, BL_CHOICES("format", "description", "apps"), apps, error))
        return false;
    const cJSON *list = bl_json_at(tree, "apps"), *entry;
    if (!cJSON_IsArray(list))
        return bl_fail(error, "give \"apps\" as a list; `batchlab list apps all` prints one");
    bool given[BL_APPS_MAX] = {false};
    size_t position = 0;
    cJSON_ArrayForEach (entry, list) {
        const char *name = bl_json_text(entry, "name");
        bl_app app = {0};
        position++;
        if (!read_app(entry, &app, error) || !bl_apps_put(apps, name, &app, error))
            return bl_fail_in(error, "application %zu ('%.60s')", position, name);
        uint32_t number = bl_apps_find(apps, name);
        if (given[number])
            return bl_fail(error, "the application '%s' is there twice; keep one", name);
        given[number] = true;
    }
    return true;
}

/* Takes `tree`, which is NULL if it could not be parsed. */
static bool add_tree(bl_apps *apps, cJSON *tree, const char *file, bl_error *error)
{
    bool ok = tree && (read_apps(apps, tree, error) || bl_fail_in(error, "%s", file));
    cJSON_Delete(tree);
    return ok;
}

bool bl_apps_read(bl_apps *apps, const char *path, bl_error *error)
{
    return add_tree(apps, bl_json_read(path, error), path, error);
}

bool bl_apps_load(bl_apps *apps, const char *path, bl_error *error)
{
    *apps = (bl_apps){0};
    const bl_asset_file *presets = bl_asset_next(BL_APP_PRESETS, NULL);
    return add_tree(apps, bl_json_parse(presets->text, presets->path, error), presets->path,
                    error) &&
           (!path || bl_apps_read(apps, path, error));
}

void bl_apps_free(bl_apps *apps)
{
    free(apps->list.items);
    bl_names_free(&apps->names);
    *apps = (bl_apps){0};
}

void bl_take_census(bl_census *census, const bl_tenant *tenants, size_t count)
{
    census->count = 0;
    for (size_t i = 0; i < count; i++)
        census->of[tenants[i].app] = (struct bl_app_count){0};
    for (size_t i = 0; i < count; i++) {
        struct bl_app_count *own = &census->of[tenants[i].app];
        if (own->tenants++ == 0)
            census->present[census->count++] = tenants[i].app;
        own->cores += tenants[i].amount.cores;
    }
}
