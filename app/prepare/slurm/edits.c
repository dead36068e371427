#include "app/prepare/slurm/edits.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/prepare/slurm/parameters.h"
#include "app/prepare/slurm/quota_edits.h"
#include "base/divide.h"
#include "base/spec.h"
#include "policies/slurm/config.h"

static bool is_of(const bl_site_change *change, const char *option)
{
    return strcmp(change->knob.option->param.name, option) == 0;
}

/* The parameter of the policy that a change is to, if Slurm has it too; otherwise NULL. */
static const bl_param *parameter_of(const bl_site_change *change)
{
    const bl_param *param =
        is_of(change, "policy") && change->knob.parameter
            ? bl_param_find(bl_slurm_params, change->knob.parameter, "parameter", &(bl_error){""})
            : NULL;
    return param && !bl_slurm_is_only_modelled(param->name) ? param : NULL;
}

static bool is_tuning(const bl_param *param)
{
    return param && islower((unsigned char)*param->name);
}

/* Slurm keeps a time in whole units of `grain`, and rounds up. */
static bl_label as_slurm_time(const char *text, bl_time unit_of_number, bl_time grain)
{
    bl_time time;
    if (!bl_parse_duration(text, &time, &(bl_error){""}))
        return bl_labelf("UNLIMITED");
    if (strspn(text, "0123456789") == strlen(text))
        time = time / BL_SECOND * unit_of_number;
    long long seconds = bl_divide_up(time, grain) * (grain / BL_SECOND);
    return bl_labelf("%lld-%02lld:%02lld:%02lld", seconds / 86400, seconds / 3600 % 24,
                     seconds / 60 % 60, seconds % 60);
}

/* The value as Slurm reads it, which lasts as long as `room` and `value` do. */
static const char *spell(const bl_param *param, const char *value, bl_label *room)
{
    bl_slurm_config config = {0};
    bool is_exact = strcmp(param->name, "PreemptExemptTime") == 0;
    if (is_exact || bl_is_one_of(param->name, BL_CHOICES("PriorityMaxAge", "PriorityDecayHalfLife",
                                                         "PriorityCalcPeriod"))) {
        *room = as_slurm_time(value, BL_MINUTE, is_exact ? BL_SECOND : BL_MINUTE);
        return room->text;
    }
    bl_param_set(param, &config, value, &(bl_error){""});
    const char *text = bl_param_get(param, &config, room);
    if (param->type == BL_PARAM_REAL)
        *room = bl_exact_integer(llround(g_ascii_strtod(text, NULL)));
    if (param->type == BL_PARAM_FLAG && !is_tuning(param))
        *room = bl_labelf("%s", strcmp(param->name, "JobRequeue") == 0 ? (*text == 'y' ? "1" : "0")
                                : *text == 'y'                         ? "YES"
                                                                       : "NO");
    return param->type == BL_PARAM_FLAG && !is_tuning(param) ? room->text : text;
}

/* An item that is a switch is there or not. */
static void append_item(GString *line, const char *key, const char *value)
{
    if (strcmp(value, "no") != 0)
        g_string_append_printf(line, "%s%s%s%s", line->len ? "," : "", key,
                               strcmp(value, "yes") == 0 ? "" : "=",
                               strcmp(value, "yes") == 0 ? "" : value);
}

static bool replaces(const bl_site_change *changes, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (is_tuning(parameter_of(&changes[i])) &&
            bl_slurm_names_parameter(key, changes[i].knob.parameter))
            return true;
    return false;
}

/* Slurm reads only the last such line, so the new one keeps the items that do not change. */
static bool write_tuning(const bl_slurm_conf *conf, const bl_site_change *changes, size_t count,
                         bl_site_edits *edits, bl_error *error)
{
    GString *line = g_string_new("");
    bool has_changed = false;
    for (size_t i = 0; conf && i < conf->settings.all.count; i++) {
        const bl_slurm_setting *own = &conf->settings.all.items[i];
        if (own->is_tuning && !replaces(changes, count, own->key))
            append_item(line, own->key, own->value);
    }
    for (size_t i = 0; i < count; i++) {
        const bl_param *param = parameter_of(&changes[i]);
        bl_label room;
        has_changed |= is_tuning(param);
        if (is_tuning(param))
            append_item(line, param->name, spell(param, changes[i].value, &room));
    }
    bool ok =
        !has_changed ||
        ((line->len ? bl_note(&edits->lines, error, "SchedulerParameters=%s", line->str)
                    : bl_note(&edits->remarks, error, "Remove the line SchedulerParameters.")) &&
         (conf || bl_note(&edits->remarks, error,
                          "Keep any other items that your SchedulerParameters has.")));
    g_string_free(line, true);
    return ok;
}

/* A partition's or a node's line holds much else, so only the part that changes is given. */
static bool describe_machine_change(const char *path, const char *value, bl_site_edits *edits,
                                    bl_error *error)
{
    static const char *const keys[][2] = {{".max_walltime", "MaxTime"},
                                          {".max_nodes", "MaxNodes"},
                                          {".priority", "PriorityTier"},
                                          {".job_factor", "PriorityJobFactor"},
                                          {".billing_weights", "TRESBillingWeights"}};
    const char *name = path + strcspn(path, ".") + 1, *key = strrchr(path, '.');
    int length = key && key > name ? (int)(key - name) : 0;
    if (length && g_str_has_prefix(path, "nodes.") && strcmp(key, ".count") == 0)
        return bl_note(&edits->remarks, error,
                       "The NodeName lines of %.*s are to name %s nodes in all.", length, name,
                       value);
    for (size_t i = 0; length && g_str_has_prefix(path, "queues.") && i < BL_COUNT(keys); i++)
        if (strcmp(key, keys[i][0]) == 0)
            return bl_note(
                &edits->remarks, error, "On the line of PartitionName=%.*s, write %s=%s.", length,
                name, keys[i][1], i == 0 ? as_slurm_time(value, BL_SECOND, BL_MINUTE).text : value);
    return bl_note(&edits->remarks, error, "Give the machine %s=%s.", path, value);
}

static bool write_change(const bl_site_change *change, bl_site_edits *edits, bl_error *error)
{
    const bl_param *param = parameter_of(change);
    const char *key = change->knob.parameter;
    bl_label room;
    if (param && g_str_has_prefix(param->name, "Max"))
        return bl_slurm_edit_cap(param->name, change->value, edits, error);
    if (param)
        return is_tuning(param) || bl_note(&edits->lines, error, "%s=%s", param->name,
                                           spell(param, change->value, &room));
    if (change->is_implied) /* It is only of the model, as `lag` is. */
        return true;
    if (is_of(change, "limit"))
        return bl_slurm_edit_limit(
            bl_scenario_value(edits->changed, "limit",
                              bl_scenario_count(edits->changed, "limit") - 1),
            edits, error);
    if (is_of(change, "machine-set") && key)
        return describe_machine_change(key, change->value, edits, error);
    if (is_of(change, "queue-priorities") && key)
        return bl_note(&edits->remarks, error,
                       "Give PartitionName=%s a PriorityTier that ranks as %s does among the "
                       "others' priorities.",
                       key, change->value);
    return bl_note(&edits->remarks, error, "%s%s%s=%s is no single setting of Slurm's.",
                   change->knob.option->param.name, key ? "." : "", key ? key : "", change->value);
}

/* The value that the changes give one of Slurm's parameters, or NULL. */
static const char *new_value(const bl_site_change *changes, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (parameter_of(&changes[i]) && strcmp(parameter_of(&changes[i])->name, name) == 0)
            return changes[i].value;
    return NULL;
}

/* The controller refuses to start with some lines, unless others go with them; see
 * _validate_and_set_defaults in Slurm's read_config.c. */
static bool write_companions(const bl_slurm_conf *conf, const bl_site_change *changes, size_t count,
                             bl_site_edits *edits, bl_error *error)
{
    const bl_slurm_config *config = edits->config;
    bl_slurm_rules rules;
    bool ok = bl_slurm_parse_rules(config, &rules, error);
    bool has_type = new_value(changes, count, "PreemptType"),
         has_mode = new_value(changes, count, "PreemptMode"),
         preempts = config->preempt_type != BL_PREEMPT_NONE;
    if (ok && has_type && !has_mode)
        ok = bl_note(&edits->lines, error, "PreemptMode=%s",
                     preempts ? config->preempt_mode : "OFF");
    if (ok && has_mode && preempts && rules.preempt_mode == BL_PREEMPT_OFF)
        ok = bl_note(
            &edits->remarks, error,
            "Slurm takes PreemptMode=OFF only with PreemptType=preempt/none, which also ends "
            "the preemption that a partition or QOS asks for.");
    if (ok && new_value(changes, count, "PriorityDecayHalfLife") && rules.half_life == 0 &&
        config->usage_reset == BL_RESET_NEVER &&
        !(conf && bl_slurm_setting_value(&conf->settings, "PriorityUsageResetPeriod")))
        ok = bl_note(&edits->lines, error, "PriorityUsageResetPeriod=NONE");
    return ok;
}

/* Of lines that Slurm would read without complaint, and then not follow as the replay did. */
static bool note_traps(const bl_site_change *changes, size_t count, bl_site_edits *edits,
                       bl_error *error)
{
    static const struct {
        const char *name;
        double most;
    } bounds[] = {{"bf_min_age_reserve", 30 * 86400},
                  {"bf_max_job_start", 10000},
                  {"bf_max_job_array_resv", 1000},
                  {"bf_job_part_count_reserve", 100000}};

    bool ok = true;
    for (size_t i = 0; ok && i < BL_COUNT(bounds); i++) {
        const char *value = new_value(changes, count, bounds[i].name);
        if (value && g_ascii_strtod(value, NULL) > bounds[i].most)
            ok = bl_note(&edits->remarks, error,
                         "Slurm takes its default for a %s over %.0f, so search only up to that.",
                         bounds[i].name, bounds[i].most);
    }
    for (const char *const *plugin = BL_CHOICES("PriorityType", "SchedulerType", "SelectType");
         ok && *plugin; plugin++)
        ok =
            !new_value(changes, count, *plugin) ||
            bl_note(&edits->remarks, error,
                    "Restart slurmctld for the new %s; older releases load no plug-in on `scontrol "
                    "reconfigure`.",
                    *plugin);
    return ok;
}

/* Without its database, Slurm 22.05 starts all the same and gives those two factors no weight. */
static bool note_database(const bl_slurm_conf *conf, bl_site_edits *edits, bl_error *error)
{
    const char *storage =
        conf ? bl_slurm_setting_value(&conf->settings, "AccountingStorageType") : NULL;
    for (size_t i = 0; !(storage && strcasestr(storage, "slurmdbd")) && i < edits->lines.count; i++)
        if (g_str_has_prefix(edits->lines.items[i], "PriorityWeightAge=") ||
            g_str_has_prefix(edits->lines.items[i], "PriorityWeightFairshare="))
            return bl_note(&edits->remarks, error,
                           "The weights of age and fair-share need "
                           "AccountingStorageType=accounting_storage/slurmdbd.");
    return true;
}

bool bl_slurm_write_edits(const bl_slurm_conf *conf, const bl_site_change *changes, size_t count,
                          bl_site_edits *edits, bl_error *error)
{
    edits->file = "slurm.conf";
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = write_change(&changes[i], edits, error);
    const char *enforce =
        conf ? bl_slurm_setting_value(&conf->settings, "AccountingStorageEnforce") : NULL;
    return ok && write_companions(conf, changes, count, edits, error) &&
           write_tuning(conf, changes, count, edits, error) &&
           note_traps(changes, count, edits, error) && note_database(conf, edits, error) &&
           (edits->commands.count == 0 || bl_slurm_enforces_limits(enforce) ||
            bl_note(&edits->remarks, error,
                    "Limits bind only if AccountingStorageEnforce includes `limits`."));
}
