#include "app/prepare/slurm/quota_edits.h"

#include <glib.h>
#include <string.h>

#include "app/scenario/limit_rule.h"
#include "workloads/machine/fields.h"

/* The site's one QOS, which then binds every job; NULL if it has several. */
static const char *only_qos(const bl_accounts *accounts)
{
    size_t count = accounts ? accounts->qos.count : 0;
    return count == 0 ? "normal" : count == 1 ? accounts->qos.items[0].name : NULL;
}

/* A QOS counts only its own jobs. So a cap on a queue, or on the jobs of several QOSs together,
 * goes in a QOS that partitions name. `queue` is NULL for all. */
static bool set_in_qos(const char *queue, const char *setting, bl_site_edits *edits,
                       bl_error *error)
{
    const bl_queue *partition = bl_machine_queue(edits->setup->machine, queue);
    const char *present =
        queue ? (partition ? partition->qos : NULL) : only_qos(edits->setup->accounts);
    char *name = present ? g_strdup(present) : g_strconcat(queue ? queue : "site", "_caps", NULL),
         *quoted = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-") == strlen(name)
                       ? g_strdup(name)
                       : g_shell_quote(name);
    bool ok = (present ||
               (bl_note(&edits->commands, error, "sacctmgr add qos %s", quoted) &&
                bl_note(&edits->remarks, error, "Write QOS=%s on the line of %s%s.", name,
                        queue ? "PartitionName=" : "every partition, in place of any other QOS",
                        queue ? queue : ""))) &&
              bl_note(&edits->commands, error, "sacctmgr modify qos %s set %s", quoted, setting);
    g_free(name);
    g_free(quoted);
    return ok;
}

/* `tres` is NULL for a number of jobs. */
static bl_label spell_cap(bl_per per, const char *tres, long long most)
{
    const char *prefix = per == BL_PER_QUEUE ? "Grp" : "Max",
               *suffix = per == BL_PER_USER      ? "PerUser"
                         : per == BL_PER_ACCOUNT ? "PerAccount"
                                                 : "";
    return tres ? bl_labelf("%sTRES%s=%s=%lld", prefix, suffix, tres, most)
                : bl_labelf("%sJobs%s=%lld", prefix, suffix, most);
}

/* The policy's 0 is no limit, for which sacctmgr takes -1. */
bool bl_slurm_edit_cap(const char *parameter, const char *value, bl_site_edits *edits,
                       bl_error *error)
{
    int64_t most = 0;
    const char *tres = strstr(parameter, "CPUs")   ? "cpu"
                       : strstr(parameter, "GPUs") ? "gres/gpu"
                                                   : NULL;
    return bl_parse_integer(value, &most, error) &&
           set_in_qos(NULL,
                      spell_cap(strstr(parameter, "User") ? BL_PER_USER : BL_PER_ACCOUNT, tres,
                                most ? most : -1)
                          .text,
                      edits, error);
}

static const char *tres_of(const bl_limit_cap *cap)
{
    return cap->type == &bl_resource_types[BL_CORES]    ? "cpu"
           : cap->type == &bl_resource_types[BL_GPUS]   ? "gres/gpu"
           : cap->type == &bl_resource_types[BL_MEMORY] ? "mem"
                                                        : NULL;
}

static bool has_counterpart(const bl_limit_rule *rule)
{
    for (const bl_limit_cap *cap = rule->caps.items; cap < rule->caps.items + rule->caps.count;
         cap++)
        if ((cap->type && !tres_of(cap)) || cap->fraction > 0)
            return false;
    return !rule->user && !rule->from && !rule->until && !rule->spares_lone_job &&
           (rule->per == BL_PER_USER || rule->per == BL_PER_ACCOUNT ||
            (rule->per == BL_PER_QUEUE && rule->queue));
}

bool bl_slurm_edit_limit(const char *text, bl_site_edits *edits, bl_error *error)
{
    bl_limit_rule rule;
    bool ok = bl_limit_rule_parse(&rule, text, error), is_plain = ok && has_counterpart(&rule);
    for (size_t i = 0; ok && is_plain && i < rule.caps.count; i++) {
        const bl_limit_cap *cap = &rule.caps.items[i];
        int64_t most = cap->type == &bl_resource_types[BL_MEMORY] ? cap->most / BL_MIB : cap->most;
        ok = set_in_qos(rule.queue, spell_cap(rule.per, tres_of(cap), most).text, edits, error);
    }
    bl_limit_rule_free(&rule);
    return ok && (is_plain || bl_note(&edits->remarks, error,
                                      "--limit %s is no single setting of Slurm's.", text));
}
