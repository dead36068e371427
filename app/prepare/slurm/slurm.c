#include "app/prepare/slurm/slurm.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "policies/slurm/config.h"
#include "workloads/machine/slurm_conf.h"

typedef enum file_kind {
    NOT_SLURMS,
    SLURM_CONF
} file_kind;

static bool recognise(const char *path, int *kind, bl_error *error)
{
    bool is_conf;
    bool ok = bl_slurm_conf_recognise(path, &is_conf, error);
    *kind = is_conf ? SLURM_CONF : NOT_SLURMS;
    return ok;
}

static bool list_includes(const bl_site_file *file, bl_names *paths, bl_error *error)
{
    bl_slurm_lines lines = {0};
    bool ok = bl_slurm_lines_read(&lines, file->path, error);
    for (size_t i = 0; ok && i < lines.count; i++) {
        const char *place = lines.items[i].place;
        ok = bl_names_intern(paths, place, (size_t)(strrchr(place, ':') - place), &(bl_name){0},
                             error);
    }
    bl_slurm_lines_free(&lines);
    return ok;
}

static void unload(void *conf)
{
    if (conf)
        bl_slurm_conf_free(conf);
    free(conf);
}

static void *load(const bl_site_file *files, size_t count, bl_machine *machine, bl_error *error)
{
    if (count > 1) {
        bl_error_set(error, "%s and %s are both a slurm.conf; give only one", files[0].path,
                     files[1].path);
        return NULL;
    }
    bl_slurm_conf *conf = bl_alloc(1, sizeof *conf, error);
    if (conf && bl_slurm_conf_read(conf, machine, files[0].path, error))
        return conf;
    unload(conf);
    return NULL;
}

/* As in Slurm, the last line that gives a key decides. */
static const bl_slurm_setting *find_setting(const bl_slurm_conf *conf, const char *key)
{
    for (size_t i = conf->settings.count; i-- > 0;)
        if (strcasecmp(conf->settings.items[i].key, key) == 0)
            return &conf->settings.items[i];
    return NULL;
}

/* A value such as preempt/qos names one of Slurm's plug-ins. One that the policy lacks is no
 * mistake in the file, so it is left out with a note instead of being refused. */
static bool is_modelled(const bl_param *param, const char *value)
{
    if (param->type != BL_PARAM_CHOICE || !strchr(value, '/'))
        return true;
    for (const char *const *choice = param->choices; *choice; choice++)
        if (strcasecmp(*choice, value) == 0)
            return true;
    return false;
}

/* The policy's parameters have the names of Slurm's settings. */
static bl_site_default policy_default(const void *conf, const bl_param *param)
{
    const bl_slurm_setting *setting = find_setting(conf, param->name);
    return setting && is_modelled(param, setting->value)
               ? (bl_site_default){setting->value, setting->place}
               : (bl_site_default){0};
}

static bl_site_default charging_default(const void *conf, const bl_param *param)
{
    static const char *const modes[] = {"max_tres_gres", "max_tres"};
    if (strcmp(param->name, "mode") != 0)
        return (bl_site_default){0};
    const char *flags = bl_slurm_conf_value(conf, "PriorityFlags");
    for (size_t i = 0; i < BL_COUNT(modes); i++)
        if (bl_slurm_list_has(flags, modes[i]))
            return (bl_site_default){.value = modes[i]};
    return (bl_site_default){0};
}

/* Slurm keeps its limits in its database. Its tuning parameters, whose names are in lower case,
 * share the line SchedulerParameters. */
static bool describe_change(const void *conf, const bl_param *param, const char *value,
                            bl_notes *changes, bl_error *error)
{
    const char *key = param->name;
    bool only_the_model_has_it = bl_is_one_of(key, BL_CHOICES("bf_offset", "lag"));
    if (only_the_model_has_it)
        return true;
    if (strncmp(key, "Max", strlen("Max")) == 0)
        return bl_note(changes, error, "%s=%s is a limit to set with sacctmgr", key, value);
    const char *line = islower((unsigned char)*key) ? " in SchedulerParameters" : "";
    const bl_slurm_setting *present = find_setting(conf, key);
    return present ? bl_note(changes, error, "%s: write %s=%s%s, instead of %s", present->place,
                             key, value, line, present->value)
                   : bl_note(changes, error, "add %s=%s%s", key, value, line);
}

static void add_to_list(char *list, size_t size, const char *item)
{
    size_t length = strlen(list);
    if (length + strlen(item) + strlen(", , ...") < size)
        snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
    else if (!strstr(list, "..."))
        snprintf(list + length, size - length, "%s...", length ? ", " : "");
}

static bool note_ignored(const void *loaded, bl_notes *notes, bl_error *error)
{
    const bl_slurm_conf *conf = loaded;
    char list[1500] = "";
    for (size_t i = 0; i < conf->settings.count; i++) {
        const bl_slurm_setting *setting = &conf->settings.items[i];
        bl_error unused;
        const bl_param *param = bl_param_find(bl_slurm_params, setting->key, "parameter", &unused);
        if (!param || !is_modelled(param, setting->value))
            add_to_list(list, sizeof list, setting->key);
    }
    for (bl_name name = 1; name < bl_names_count(&conf->ignored); name++)
        add_to_list(list, sizeof list, bl_names_text(&conf->ignored, name));
    return !*list || bl_note(notes, error,
                             "These scheduling settings of the slurm.conf are ignored: %s.", list);
}

const bl_site_scheduler bl_slurm_site = {
    .name = "Slurm",
    .policy = "slurm",
    .charging = "slurm",
    .changes_key = "slurm_changes",
    .comparisons = BL_CHOICES("slurm"),
    .log_formats = BL_CHOICES("sacct", "sacct-json", "jobcomp"),
    .recognise = recognise,
    .list_includes = list_includes,
    .load = load,
    .unload = unload,
    .policy_default = policy_default,
    .charging_default = charging_default,
    .describe_change = describe_change,
    .note_ignored = note_ignored,
};
