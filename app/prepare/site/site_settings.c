#include "app/prepare/site/site_settings.h"

#include <string.h>
#include <strings.h>

#include "app/prepare/input.h"
#include "app/prepare/site/site_files.h"
#include "models/charging/charging.h"
#include "policies/policies.h"

typedef struct own_setting {
    const bl_param *param;
    const char *value;
} own_setting;

/* What the user wrote after a component's name, in order. */
typedef struct own_settings {
    BL_VEC(own_setting) list;
    char *pieces; /* holds the values */
} own_settings;

static bool own_settings_read(own_settings *own, const bl_spec *spec, bl_error *error)
{
    const char *colon = strchr(spec->text, ':');
    *own = (own_settings){.pieces = bl_strdup(colon ? colon + 1 : "", error)};
    char *rest = own->pieces, *key = NULL, *value;
    bool ok = rest != NULL;
    while (ok && (ok = bl_next_setting(&rest, &key, &value, error)) && key) {
        if (spec->label && strcasecmp(key, BL_LABEL) == 0)
            continue;
        own_setting next = {bl_param_find(spec->component->params, key, "parameter", error), value};
        ok = next.param && bl_vec_push(&own->list, next, error);
    }
    return ok;
}

static bool own_settings_have(const own_settings *own, const bl_param *param)
{
    for (size_t i = 0; i < own->list.count; i++)
        if (own->list.items[i].param == param)
            return true;
    return false;
}

static void own_settings_free(own_settings *own)
{
    free(own->list.items);
    free(own->pieces);
}

static bool is_named(const bl_spec *spec, const char *name)
{
    return strcmp(spec->component->name, name) == 0;
}

static bool blame(const bl_spec *spec, bl_site_default given, bl_error *error)
{
    bl_error_prefix(error, "%s", spec->component->name);
    return given.place ? bl_fail_in(error, "%s", given.place) : false;
}

typedef bl_site_default default_finder(const void *loaded, const bl_param *param,
                                       const void *config);

/* A component validates its settings only as a whole, and one may mend what another broke. So the
 * whole is validated after each, and the blame goes to the one since which it has been invalid. */
static bool apply_defaults(bl_spec *spec, const own_settings *own, default_finder *find,
                           const void *loaded, bl_error *error)
{
    const bl_component *component = spec->component;
    bool is_valid = true;
    for (const bl_param *param = component->params; param && param->name; param++) {
        bl_site_default given = find(loaded, param, spec->config);
        if (!given.value || own_settings_have(own, param))
            continue;
        if (!bl_param_set(param, spec->config, given.value, error)) {
            bl_error_prefix(error, "%s", param->name);
            return blame(spec, given, error);
        }
        bl_error fault;
        if (!component->validate || component->validate(spec->config, &fault)) {
            is_valid = true;
        } else if (bl_error_is_memory(&fault)) {
            return bl_fail_memory(error);
        } else if (is_valid) {
            *error = fault;
            is_valid = blame(spec, given, error);
        }
    }
    return is_valid;
}

static bool give_defaults(bl_spec *spec, default_finder *find, const void *loaded, bl_error *error)
{
    own_settings own = {0};
    bool ok = !find || (own_settings_read(&own, spec, error) &&
                        apply_defaults(spec, &own, find, loaded, error));
    own_settings_free(&own);
    return ok;
}

bool bl_site_parse_policy(const bl_site *site, const char *text, bl_spec *spec, bl_error *error)
{
    bool ok = bl_spec_parse(spec, &bl_policy_catalog, text, error);
    for (const bl_site_scheduler *const *each = bl_site_schedulers; ok && *each; each++)
        if (is_named(spec, (*each)->policy))
            ok = give_defaults(spec, (*each)->policy_default,
                               *each == site->scheduler ? site->loaded : NULL, error);
    return ok;
}

bool bl_site_parse_charging(const bl_site *site, const char *text, bl_spec *spec, bl_error *error)
{
    const bl_site_scheduler *scheduler = site->scheduler;
    return bl_charging_parse(spec, text, error) &&
           (!scheduler || !is_named(spec, scheduler->charging) ||
            give_defaults(spec, scheduler->charging_default, site->loaded, error));
}

bool bl_site_add_changes(const bl_site *site, const bl_spec *policy, cJSON *run, bl_error *error)
{
    const bl_site_scheduler *scheduler = site->scheduler;
    if (!scheduler || !scheduler->describe_change || !is_named(policy, scheduler->policy))
        return true;
    own_settings own;
    bl_notes changes = {0};
    bool ok = own_settings_read(&own, policy, error);
    for (size_t i = 0; ok && i < own.list.count; i++)
        ok = scheduler->describe_change(site->loaded, own.list.items[i].param,
                                        own.list.items[i].value, &changes, error);
    if (changes.count > 0)
        bl_result_add_sentences(run, scheduler->changes_key, &changes);
    bl_notes_free(&changes);
    own_settings_free(&own);
    return ok;
}
