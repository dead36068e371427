#include "app/prepare/slurm_settings.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "policies/policies.h"

/* What follows "slurm:", or NULL if the spec names something else. */
static const char *overrides_of(const char *spec)
{
    size_t length = strcspn(spec, ":");
    bool is_slurm = length == strlen("slurm") && strncasecmp(spec, "slurm", length) == 0;
    return is_slurm ? spec + length + (spec[length] == ':') : NULL;
}

/* A plug-in that the policy lacks, such as preempt/qos, is not a mistake in the file. */
static bool is_modelled(const bl_slurm_setting *setting)
{
    bl_error unused;
    const bl_component *policy = bl_catalog_find(&bl_policy_catalog, "slurm", &unused);
    const bl_param *param = bl_param_find(policy->params, setting->key, "parameter", &unused);
    if (!param || param->type != BL_PARAM_CHOICE || !strchr(setting->value, '/'))
        return param != NULL;
    for (const char *const *choice = param->choices; *choice; choice++)
        if (strcasecmp(*choice, setting->value) == 0)
            return true;
    return false;
}

/* A bad value is caught here, where its line is still known. */
static bool check_setting(const bl_slurm_setting *setting, bl_error *error)
{
    bl_spec spec = {0};
    char *text = bl_format(error, "slurm:%s=\"%s\"", setting->key, setting->value);
    bool ok = text && (!strchr(setting->value, '"') || bl_fail(error, "a quote is out of place")) &&
              bl_spec_parse(&spec, &bl_policy_catalog, text, error);
    bl_spec_free(&spec);
    free(text);
    return ok || bl_fail_in(error, "%s", setting->place);
}

static bool is_superseded(const bl_slurm_conf *conf, size_t setting)
{
    for (size_t later = setting + 1; later < conf->settings.count; later++)
        if (strcasecmp(conf->settings.items[later].key, conf->settings.items[setting].key) == 0)
            return true;
    return false;
}

char *bl_slurm_policy_spec(const bl_slurm_conf *conf, const char *policy, bl_error *error)
{
    const char *overrides = overrides_of(policy);
    if (!overrides || conf->settings.count == 0)
        return bl_strdup(policy, error);
    char *settings = bl_strdup("", error);
    for (size_t i = 0; settings && i < conf->settings.count; i++) {
        const bl_slurm_setting *setting = &conf->settings.items[i];
        if (!is_modelled(setting) || is_superseded(conf, i))
            continue;
        char *longer = check_setting(setting, error)
                           ? bl_format(error, "%s%c%s=\"%s\"", settings, *settings ? ',' : ':',
                                       setting->key, setting->value)
                           : NULL;
        free(settings);
        settings = longer;
    }
    if (!settings)
        return NULL;
    const char *joint = *settings ? "," : ":";
    char *spec = bl_format(error, "slurm%s%s%s", settings, *overrides ? joint : "", overrides);
    free(settings);
    return spec;
}

/* Slurm's limits live in its database, and its tuning parameters share one line. */
static char *describe_change(const bl_slurm_conf *conf, const char *key, const char *value,
                             bl_error *error)
{
    if (strncmp(key, "Max", strlen("Max")) == 0)
        return bl_format(error, "%s=%s is a limit to set with sacctmgr", key, value);
    const char *line = *key >= 'a' && *key <= 'z' ? " in SchedulerParameters" : "";
    for (size_t i = conf->settings.count; i-- > 0;) {
        const bl_slurm_setting *present = &conf->settings.items[i];
        if (strcasecmp(present->key, key) == 0)
            return bl_format(error, "%s: write %s=%s%s, instead of %s", present->place, key, value,
                             line, present->value);
    }
    return bl_format(error, "add %s=%s%s", key, value, line);
}

static bool add_change(const bl_slurm_conf *conf, const char *key, const char *value, cJSON *run,
                       bl_error *error)
{
    const bl_component *policy = bl_catalog_find(&bl_policy_catalog, "slurm", error);
    const bl_param *param = bl_param_find(policy->params, key, "parameter", error);
    if (!param)
        return false;
    if (strcmp(param->name, "bf_offset") == 0 || strcmp(param->name, "lag") == 0)
        return true; /* they are not Slurm's */
    char *change = describe_change(conf, param->name, value, error);
    if (!change)
        return false;
    cJSON *list = bl_json_at(run, "slurm_changes");
    bl_json_add_text(list ? list : bl_json_add_array(run, "slurm_changes"), NULL, change);
    free(change);
    return true;
}

bool bl_slurm_add_changes(const bl_slurm_conf *conf, const char *policy, cJSON *run,
                          bl_error *error)
{
    const char *overrides = overrides_of(policy);
    char *copy = bl_strdup(overrides ? overrides : "", error), *rest = copy, *key = NULL, *value;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &key, &value, error)) && key)
        ok = add_change(conf, key, value, run, error);
    free(copy);
    return ok;
}

char *bl_slurm_charging_spec(const bl_slurm_conf *conf, const char *charging, bl_error *error)
{
    static const char *const modes[] = {"max_tres_gres", "max_tres"};
    const char *overrides = overrides_of(charging);
    const char *flags = bl_slurm_conf_value(conf, "PriorityFlags");
    for (size_t i = 0; overrides && i < BL_COUNT(modes); i++)
        if (bl_slurm_list_has(flags, modes[i]))
            return bl_format(error, "slurm:mode=%s%s%s", modes[i], *overrides ? "," : "",
                             overrides);
    return bl_strdup(charging, error);
}

static void add_to_list(char *list, size_t size, const char *item)
{
    size_t length = strlen(list);
    if (length + strlen(item) + strlen(", , ...") < size)
        snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
    else if (!strstr(list, "..."))
        snprintf(list + length, size - length, "%s...", length ? ", " : "");
}

bool bl_slurm_note_ignored(const bl_slurm_conf *conf, bl_notes *notes, bl_error *error)
{
    char list[1500] = "";
    for (size_t i = 0; i < conf->settings.count; i++)
        if (!is_modelled(&conf->settings.items[i]))
            add_to_list(list, sizeof list, conf->settings.items[i].key);
    for (bl_name name = 1; name < bl_names_count(&conf->ignored); name++)
        add_to_list(list, sizeof list, bl_names_text(&conf->ignored, name));
    return !*list || bl_note(notes, error,
                             "These scheduling settings of the slurm.conf are ignored: %s.", list);
}
