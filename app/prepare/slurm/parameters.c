#include "app/prepare/slurm/parameters.h"

#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "policies/slurm/config.h"
#include "sim/slurm_release.h"
#include "workloads/machine/slurm/values.h"

#define LAST_RELEASE_WITHOUT_REQUEUE_DELAY 2505
#define CENTURY (36525 * BL_DAY)

static const char priority_flags[] =
    "ACCRUE_ALWAYS,CALCULATE_RUNNING,DEPTH_OBLIVIOUS,FAIR_TREE,INCR_ONLY,MAX_TRES,MAX_TRES_GRES,"
    "NO_FAIR_TREE,NO_NORMAL_ALL,NO_NORMAL_ASSOC,NO_NORMAL_PART,NO_NORMAL_QOS,NO_NORMAL_TRES,"
    "SMALL_RELATIVE_TO_TIME";

/* Settings that stand in for a parameter of another name. */
static const struct {
    const char *key, *parameter;
} synonyms[] = {
    {"max_job_bf", "bf_max_job_test"},
    {"defer_batch", "defer"},
    {"SLURM_VERSION", "version"},
};

/* Some of them apply only where Slurm's files say how nodes are shared and jobs are ordered. */
static const struct {
    const char *parameter, *value;
    int last_release;
    bool needs_site;
} old_defaults[] = {
    {"bf_max_job_test", "100", 2011, false},
    {"SelectType", "select/linear", BL_SLURM_LAST_BASIC_RELEASE, true},
    {"PriorityType", "priority/basic", BL_SLURM_LAST_BASIC_RELEASE, true},
};

bool bl_slurm_names_parameter(const char *key, const char *parameter)
{
    for (size_t i = 0; i < BL_COUNT(synonyms); i++)
        if (strcasecmp(key, synonyms[i].key) == 0)
            key = synonyms[i].parameter;
    return strcasecmp(key, parameter) == 0;
}

bool bl_slurm_is_parameter(const char *key)
{
    for (const bl_param *param = bl_slurm_params; param->name; param++)
        if (bl_slurm_names_parameter(key, param->name))
            return true;
    return false;
}

bool bl_slurm_is_only_modelled(const char *parameter)
{
    return bl_is_one_of(parameter, BL_CHOICES("bf_offset", "lag", "submit_lag", "version",
                                              "node_counts", "BOOT_TIME"));
}

/* A key is NULL if there is no setting. */
static bl_slurm_setting setting_for(const bl_slurm_conf *conf, const char *name)
{
    const bl_slurm_setting *own = bl_slurm_setting_find(&conf->settings, name);
    for (size_t i = 0; !own && i < BL_COUNT(synonyms); i++)
        if (strcmp(name, synonyms[i].parameter) == 0)
            own = bl_slurm_setting_find(&conf->settings, synonyms[i].key);
    int release = bl_slurm_release(conf->version);
    if (strcmp(name, "requeue_delay") == 0 &&
        (!own || (release && release <= LAST_RELEASE_WITHOUT_REQUEUE_DELAY))) {
        const bl_slurm_setting *auth = bl_slurm_setting_find(&conf->settings, "AuthInfo");
        const char *item = auth ? strcasestr(auth->value, "cred_expire=") : NULL;
        return item ? (bl_slurm_setting){"cred_expire", strchr(item, '=') + 1, auth->place, true}
                    : (bl_slurm_setting){0};
    }
    /* The state of the controller is not in its slurm.conf. */
    if (!own && bl_slurm_list_has("version,BOOT_TIME", name)) {
        const bl_slurm_line *shown =
            bl_slurm_lines_find(&conf->shown, *name == 'v' ? "SLURM_VERSION" : name);
        if (shown)
            return (bl_slurm_setting){name, shown->pairs.items[0].value, shown->place, false};
    }
    return own ? *own : (bl_slurm_setting){0};
}

static bool give(bl_slurm_given *given, const char *value, bl_error *error)
{
    given->value = bl_strdup(value, error);
    return given->value != NULL;
}

/* Slurm takes a flag's presence for yes, and the leading digits of a number. If that is out of
 * range it logs an error, and keeps the default. */
static bool give_tuning(bl_slurm_given *given, const bl_param *param,
                        const bl_slurm_setting *setting, bl_notes *notes, bl_error *error)
{
    if (param->type != BL_PARAM_INTEGER)
        return give(given, param->type == BL_PARAM_FLAG ? "yes" : setting->value, error);
    long long number = strtoll(setting->value, NULL, 10);
    bool may_be_zero = !bl_slurm_list_has("bf_interval,default_queue_depth", param->name);
    if ((double)number >= param->min && (double)number <= param->max && (number || may_be_zero))
        return give(given, bl_labelf("%lld", number).text, error);
    return bl_note(notes, error, "%s: %s=%lld is out of range, so Slurm takes its default.",
                   setting->place, setting->key, number);
}

/* A plug-in that the policy lacks is no mistake in the file, so it is left out with a note. */
static bool give_plugin(bl_slurm_given *given, const bl_param *param, const char *value,
                        bl_slurm_remarks *remarks, bl_error *error)
{
    for (const char *const *choice = param->choices; *choice; choice++)
        if (strcasecmp(*choice, value) == 0 || strcasecmp(strchr(*choice, '/') + 1, value) == 0)
            return give(given, *choice, error);
    return bl_slurm_ignore(remarks, param->name, value, error);
}

/* Slurm passes over the flags that it does not know. */
static bool give_priority_flags(bl_slurm_given *given, const char *list, bl_slurm_remarks *remarks,
                                bl_error *error)
{
    char *end = given->value = bl_alloc(strlen(list) + 2, 1, error);
    for (; end && *(list += strspn(list, ", ")); list += strcspn(list, ", ")) {
        bl_label flag = bl_labelf("%.*s", (int)strcspn(list, ", "), list);
        if (bl_slurm_list_has(priority_flags, flag.text))
            end = stpcpy(stpcpy(end, end > given->value ? "," : ""), flag.text);
        else if (!bl_slurm_ignore(remarks, "PriorityFlags", flag.text, error))
            return false;
    }
    if (end && end == given->value) {
        free(given->value);
        given->value = NULL;
        return true;
    }
    return end != NULL;
}

/* A value that Slurm would refuse too is left as it is, for the policy to say what is wrong. */
static bool give_setting(bl_slurm_given *given, const bl_param *param, const char *value,
                         bl_slurm_remarks *remarks, bl_error *error)
{
    bl_error refusal;
    int64_t number;
    bool flag;
    if (param->type == BL_PARAM_CHOICE && strchr(param->choices[0], '/'))
        return give_plugin(given, param, value, remarks, error);
    if (strcmp(param->name, "PriorityFlags") == 0)
        return give_priority_flags(given, value, remarks, error);
    if (strcmp(param->name, "PreemptExemptTime") == 0 &&
        (bl_slurm_is_unlimited(value) || strcasecmp(value, "NONE") == 0))
        return true;
    if (bl_slurm_list_has("PriorityMaxAge,PriorityDecayHalfLife,PriorityCalcPeriod", param->name) &&
        bl_slurm_minutes(value, &number, &refusal))
        return give(given, bl_exact_duration(BL_MIN(number, CENTURY) / BL_MINUTE * BL_MINUTE).text,
                    error);
    if ((param->type == BL_PARAM_INTEGER || param->type == BL_PARAM_REAL) &&
        bl_slurm_number(value, UINT32_MAX, (int64_t)param->max, &number, &refusal))
        return give(given, bl_labelf("%lld", (long long)BL_MAX(number, (int64_t)param->min)).text,
                    error);
    if (param->type == BL_PARAM_FLAG && bl_slurm_flag(value, &flag, &refusal))
        return give(given, flag ? "yes" : "no", error);
    return give(given, value, error);
}

/* PreemptMode=OFF says nothing at a site that does not preempt, and would spoil a trial of
 * preemption there. At one that does, it is the default. */
static bl_slurm_setting settle_preempt_mode(const bl_slurm_conf *conf, bl_slurm_setting mode)
{
    const char *type = bl_slurm_setting_value(&conf->settings, "PreemptType");
    if (type && !bl_slurm_list_has("preempt/none,none", type))
        return mode.key ? mode : (bl_slurm_setting){"PreemptMode", "OFF", NULL, false};
    return mode.key && strcasecmp(mode.value, "OFF") == 0 ? (bl_slurm_setting){0} : mode;
}

bool bl_slurm_parameters_init(bl_slurm_parameters *parameters, bl_slurm_conf *conf, bl_error *error)
{
    bool ok = true;
    for (const bl_param *param = bl_slurm_params; ok && param->name; param++) {
        bl_slurm_setting setting = setting_for(conf, param->name);
        if (strcmp(param->name, "PreemptMode") == 0)
            setting = settle_preempt_mode(conf, setting);
        if (!bl_vec_push(parameters, ((bl_slurm_given){.place = setting.place}), error))
            return false;
        bl_slurm_given *given = &parameters->items[parameters->count - 1];
        ok = !setting.key ||
             (setting.is_tuning ? give_tuning(given, param, &setting, &conf->remarks.notes, error)
                                : give_setting(given, param, setting.value, &conf->remarks, error));
    }
    return ok;
}

void bl_slurm_parameters_free(bl_slurm_parameters *parameters)
{
    for (size_t i = 0; i < parameters->count; i++)
        free(parameters->items[i].value);
    free(parameters->items);
    *parameters = (bl_slurm_parameters){0};
}

bl_site_default bl_slurm_parameter(const bl_slurm_parameters *parameters, const bl_param *param,
                                   const void *config)
{
    const bl_slurm_given *given = parameters ? &parameters->items[param - bl_slurm_params] : NULL;
    if (given && given->value)
        return (bl_site_default){given->value, given->place};
    int release = bl_slurm_release(((const bl_slurm_config *)config)->version);
    bool is_set_aside = given && given->place && param->type == BL_PARAM_CHOICE;
    for (size_t i = 0; release && !is_set_aside && i < BL_COUNT(old_defaults); i++)
        if (release <= old_defaults[i].last_release && (given || !old_defaults[i].needs_site) &&
            strcmp(param->name, old_defaults[i].parameter) == 0)
            return (bl_site_default){.value = old_defaults[i].value};
    return (bl_site_default){0};
}
