#include "models/charging/charging.h"

#include <math.h>
#include <string.h>

#include "base/asset.h"
#include "models/models.h"

const bl_catalog bl_charging_catalog = {
    .kind = "charging model",
    .components =
        (const bl_component *const[]){&bl_charging_su.component, &bl_charging_gadi.component,
                                      &bl_charging_nersc.component, &bl_charging_slurm.component,
                                      &bl_charging_cloud.component, &bl_charging_file.component,
                                      NULL},
};

bool bl_charging_parse(bl_spec *spec, const char *text, bl_error *error)
{
    bool is_path = strcspn(text, "./") < strcspn(text, ":");
    if (!is_path)
        return bl_spec_parse(spec, &bl_charging_catalog, text, error);
    /* The path is set afterwards, so that its commas and quotes need no escaping. */
    return bl_spec_parse(spec, &bl_charging_catalog, "file:path=-", error) &&
           bl_param_set(spec->component->params, spec->config, text, error);
}

bl_label bl_charge_label(double charge)
{
    if (!(charge < 1e15))
        return bl_human_amount(charge);
    double cents = round(charge * 100);
    if (charge < 10 && fabs(charge * 100 - cents) >= 0.005)
        return bl_labelf(charge < 1 ? "%.3g" : "%.4g", charge);
    return bl_labelf("%s.%02.0f", bl_human_count(floor(cents / 100)).text, fmod(cents, 100));
}

cJSON *bl_charging_read(const char *path, const char *preset, bl_error *error)
{
    return path ? bl_json_read(path, error) : bl_json_parse(bl_asset(preset), preset, error);
}

bool bl_charging_read_list(const cJSON *object, const char *key,
                           bool (*read)(void *context, const cJSON *entry, bl_error *error),
                           void *context, bl_error *error)
{
    enum {
        ENTRIES_MAX = 10000
    };

    const cJSON *list = bl_json_at(object, key);
    if (!list || !cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > ENTRIES_MAX)
        return bl_fail(error, "%s: give a list in [ ] of 1 to %d objects", key, ENTRIES_MAX);
    size_t position = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next, position++) {
        if (read(context, entry, error))
            continue;
        const char *name = bl_json_text(entry, "name");
        return *name ? bl_fail_in(error, "%s.%.60s", key, name)
                     : bl_fail_in(error, "%s[%zu]", key, position);
    }
    return true;
}
