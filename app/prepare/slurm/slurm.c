#include "app/prepare/slurm/slurm.h"

#include <ctype.h>
#include <string.h>

#include "app/prepare/slurm/edits.h"
#include "app/prepare/slurm/files.h"
#include "app/prepare/slurm/outages.h"
#include "app/prepare/slurm/parameters.h"
#include "app/prepare/slurm/requests/requests.h"
#include "app/prepare/slurm/requests/sizes.h"
#include "app/prepare/slurm/unmodelled.h"
#include "app/prepare/slurm/usual_axes.h"
#include "policies/slurm/config.h"

typedef struct slurm_site {
    bl_slurm_conf conf;
    bl_slurm_parameters parameters;
    bool has_whole_nodes;
} slurm_site;

static void unload(void *loaded)
{
    slurm_site *site = loaded;
    if (site) {
        bl_slurm_parameters_free(&site->parameters);
        bl_slurm_conf_free(&site->conf);
    }
    free(site);
}

static void *load(const bl_site_files *files, bl_machine *machine, bl_error *error)
{
    slurm_site *site = bl_alloc(1, sizeof *site, error);
    if (site && bl_slurm_read_machine(files, &site->conf, machine, error) &&
        bl_slurm_parameters_init(&site->parameters, &site->conf, error) &&
        bl_slurm_find_unmodelled(&site->conf, machine, error)) {
        site->has_whole_nodes = machine->sharing == BL_EXCLUSIVE;
        return site;
    }
    unload(site);
    return NULL;
}

static bl_site_default policy_default(const void *loaded, const bl_param *param, const void *config)
{
    const slurm_site *site = loaded;
    return bl_slurm_parameter(site ? &site->parameters : NULL, param, config);
}

static bl_site_default charging_default(const void *loaded, const bl_param *param,
                                        const void *config)
{
    static const char *const modes[] = {"max_tres_gres", "max_tres"};
    (void)config;
    if (strcmp(param->name, "mode") != 0)
        return (bl_site_default){0};
    const slurm_site *site = loaded;
    const char *flags = bl_slurm_setting_value(&site->conf.settings, "PriorityFlags");
    for (size_t i = 0; i < BL_COUNT(modes); i++)
        if (bl_slurm_list_has(flags, modes[i]))
            return (bl_site_default){.value = modes[i]};
    return (bl_site_default){0};
}

static bool enforces_limits(const void *loaded)
{
    const slurm_site *site = loaded;
    return bl_slurm_enforces_limits(
        bl_slurm_setting_value(&site->conf.settings, "AccountingStorageEnforce"));
}

/* The policy follows only these items of its lists. Others shape the machine, or are unknown. */
static const struct {
    const char *key, *items;
} followed[] = {
    {"SelectTypeParameters", "CR_LLN"},
    {"TopologyParam", "TopoOptional"},
    {"PreemptParameters", "youngest_first,strict_order,reorder_count"},
};

/* Warns of a change that the replay did not make, although the real site would. */
static bool describe_shortfall(const slurm_site *site, const char *key, const char *value,
                               bl_notes *changes, bl_error *error)
{
    if (strcmp(key, "SelectType") == 0 && site->has_whole_nodes && !strcasestr(value, "linear"))
        return bl_note(
            changes, error,
            "(the replay shares nodes only with --sharing shared, or an edited slurm.conf)");
    const char *present = bl_slurm_setting_value(&site->conf.settings, key);
    for (size_t i = 0; i < BL_COUNT(followed); i++)
        for (; strcmp(key, followed[i].key) == 0 && *(value += strspn(value, ", "));
             value += strcspn(value, ", ")) {
            bl_label item = bl_labelf("%.*s", (int)strcspn(value, "=, "), value);
            if (!bl_slurm_list_has(followed[i].items, item.text) &&
                !bl_slurm_list_has(present, item.text))
                return bl_note(changes, error,
                               "(%s has no effect as a parameter of the policy; try it in an "
                               "edited slurm.conf)",
                               item.text);
        }
    return true;
}

/* Slurm keeps its limits in its database. Its tuning parameters, whose names are in lower case,
 * share the line SchedulerParameters. */
static bool describe_change(const void *loaded, const bl_param *param, const char *value,
                            bl_notes *changes, bl_error *error)
{
    const slurm_site *site = loaded;
    const char *key = param->name;
    if (bl_slurm_is_only_modelled(key))
        return true;
    if (strncmp(key, "Max", strlen("Max")) == 0)
        return bl_note(changes, error, "%s=%s is a limit to set with sacctmgr", key, value);
    const char *line = islower((unsigned char)*key) ? " in SchedulerParameters" : "";
    const bl_slurm_setting *present = bl_slurm_setting_find(&site->conf.settings, key);
    return (present ? bl_note(changes, error, "%s: write %s=%s%s, instead of %s", present->place,
                              key, value, line, present->value)
                    : bl_note(changes, error, "add %s=%s%s", key, value, line)) &&
           describe_shortfall(site, key, value, changes, error);
}

static bool write_edits(const void *loaded, const bl_site_change *changes, size_t count,
                        bl_site_edits *edits, bl_error *error)
{
    const slurm_site *site = loaded;
    bool ok = bl_slurm_write_edits(site ? &site->conf : NULL, changes, count, edits, error);
    for (size_t i = 0; ok && site && i < count; i++)
        ok = !changes[i].knob.parameter ||
             describe_shortfall(site, changes[i].knob.parameter, changes[i].value, &edits->remarks,
                                error);
    return ok;
}

static bool note_ignored(const void *loaded, bl_notes *notes, bl_error *error)
{
    return bl_slurm_note_remarks(&((const slurm_site *)loaded)->conf.remarks, notes, error);
}

const bl_site_scheduler bl_slurm_site = {
    .name = "Slurm",
    .policy = "slurm",
    .charging = "slurm",
    .changes_key = "slurm_changes",
    .comparisons = BL_CHOICES("slurm"),
    .log_formats = BL_CHOICES("sacct", "sacct-json", "jobcomp"),
    .gather = bl_slurm_gather,
    .list_includes = bl_slurm_list_includes,
    .load = load,
    .unload = unload,
    .policy_default = policy_default,
    .charging_default = charging_default,
    .restate = bl_slurm_restate,
    .resubmit = bl_slurm_resubmit,
    .enforces_limits = enforces_limits,
    .describe_change = describe_change,
    .list_axes = bl_slurm_list_axes,
    .write_edits = write_edits,
    .read_outages = bl_slurm_read_outages,
    .note_ignored = note_ignored,
};
