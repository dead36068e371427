#include "workloads/accounts/quota_fields.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "workloads/machine/slurm/lines.h"

#define QUOTAS_MAX 4000000
#define QUOTAS_IN_FIELD_MAX 256

typedef struct spelling {
    const char *keys;
    bl_quota_scope scope;
    bl_quota_measure measure;
    const char *tres; /* releases before 15.08 had a field for each */
} spelling;

/* See Slurm's sacctmgr/common.c for tables, and sacctmgr/file_functions.c for dumps. */
static const spelling spellings[] = {
    {"GrpJobs", BL_FOR_GROUP, BL_JOBS_RUNNING, NULL},
    {"GrpSubmit,GrpSubmitJobs", BL_FOR_GROUP, BL_JOBS_SUBMITTED, NULL},
    {"GrpJobsAccrue", BL_FOR_GROUP, BL_JOBS_ACCRUING, NULL},
    {"GrpWall", BL_FOR_GROUP, BL_MINUTES_USED, NULL},
    {"GrpTRES", BL_FOR_GROUP, BL_TRES_HELD, NULL},
    {"GrpCPUs", BL_FOR_GROUP, BL_TRES_HELD, "cpu"},
    {"GrpMem,GrpMemory", BL_FOR_GROUP, BL_TRES_HELD, "mem"},
    {"GrpNodes", BL_FOR_GROUP, BL_TRES_HELD, "node"},
    {"GrpTRESRunMins", BL_FOR_GROUP, BL_TRES_MINUTES_AHEAD, NULL},
    {"GrpCPURunMins", BL_FOR_GROUP, BL_TRES_MINUTES_AHEAD, "cpu"},
    {"GrpTRESMins", BL_FOR_GROUP, BL_TRES_MINUTES_USED, NULL},
    {"GrpCPUMins", BL_FOR_GROUP, BL_TRES_MINUTES_USED, "cpu"},

    {"MaxJobsPA,MaxJobsPerAccount", BL_FOR_EACH_ACCOUNT, BL_JOBS_RUNNING, NULL},
    {"MaxSubmitPA,MaxSubmitJobsPA,MaxSubmitJobsPerAccount", BL_FOR_EACH_ACCOUNT, BL_JOBS_SUBMITTED,
     NULL},
    {"MaxJobsAccruePA,MaxJobsAccruePerAccount", BL_FOR_EACH_ACCOUNT, BL_JOBS_ACCRUING, NULL},
    {"MaxTRESPA,MaxTRESPerAccount", BL_FOR_EACH_ACCOUNT, BL_TRES_HELD, NULL},
    {"MaxTRESRunMinsPA,MaxTRESRunMinsPerAccount", BL_FOR_EACH_ACCOUNT, BL_TRES_MINUTES_AHEAD, NULL},

    {"MaxJobsPU,MaxJobsPerUser", BL_FOR_EACH_USER, BL_JOBS_RUNNING, NULL},
    {"MaxSubmitPU,MaxSubmitJobsPU,MaxSubmitJobsPerUser", BL_FOR_EACH_USER, BL_JOBS_SUBMITTED, NULL},
    {"MaxJobsAccruePU,MaxJobsAccruePerUser", BL_FOR_EACH_USER, BL_JOBS_ACCRUING, NULL},
    {"MaxTRESPU,MaxTRESPerUser", BL_FOR_EACH_USER, BL_TRES_HELD, NULL},
    {"MaxCPUsPU,MaxCPUsPerUser", BL_FOR_EACH_USER, BL_TRES_HELD, "cpu"},
    {"MaxNodesPU,MaxNodesPerUser", BL_FOR_EACH_USER, BL_TRES_HELD, "node"},
    {"MaxTRESRunMinsPU,MaxTRESRunMinsPerUser", BL_FOR_EACH_USER, BL_TRES_MINUTES_AHEAD, NULL},
    {"MaxCPURunMinsPU", BL_FOR_EACH_USER, BL_TRES_MINUTES_AHEAD, "cpu"},

    {"MaxJobs", BL_FOR_EACH_ASSOCIATION, BL_JOBS_RUNNING, NULL},
    {"MaxSubmit,MaxSubmitJobs", BL_FOR_EACH_ASSOCIATION, BL_JOBS_SUBMITTED, NULL},
    {"MaxJobsAccrue", BL_FOR_EACH_ASSOCIATION, BL_JOBS_ACCRUING, NULL},

    {"MaxWall,MaxWallDurationPerJob", BL_FOR_EACH_JOB, BL_MINUTES_ASKED, NULL},
    {"MaxTRES,MaxTRESPerJob", BL_FOR_EACH_JOB, BL_TRES_HELD, NULL},
    {"MaxCPUs,MaxCPUsPerJob", BL_FOR_EACH_JOB, BL_TRES_HELD, "cpu"},
    {"MaxNodes,MaxNodesPerJob", BL_FOR_EACH_JOB, BL_TRES_HELD, "node"},
    {"MaxTRESPerNode", BL_FOR_EACH_JOB, BL_TRES_PER_NODE, NULL},
    {"MaxTRESMins,MaxTRESMinsPerJob", BL_FOR_EACH_JOB, BL_TRES_MINUTES_AHEAD, NULL},
    {"MaxCPUMins,MaxCPUMinsPerJob", BL_FOR_EACH_JOB, BL_TRES_MINUTES_AHEAD, "cpu"},
    {"MinTRES,MinTRESPerJob", BL_FOR_EACH_JOB, BL_TRES_AT_LEAST, NULL},
    {"MinCPUs,MinCPUsPerJob", BL_FOR_EACH_JOB, BL_TRES_AT_LEAST, "cpu"},
};

bool bl_note_unmodelled(const bl_quota_owner *owner, const char *setting, bl_error *error)
{
    return bl_note(owner->notes, error, "The %s setting %.80s is not modelled.",
                   owner->is_qos ? "QOS" : "association", setting);
}

/* Memory is in MiB unless it has a unit. Older releases write any multiple of 1024 with one. */
static bool parse_amount(const char *text, bl_quota *quota, bl_error *error)
{
    static const char units[] = "KMGTP";
    const char *end = bl_scan_real(text, &quota->value);
    const char *unit = end && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (!end || end[unit != NULL] || quota->value < 0 ||
        (!unit && quota->value != floor(quota->value)))
        return bl_fail(error, "'%.60s' is not an amount such as 64, or for memory 500G", text);
    if (unit)
        quota->value *=
            pow(1024, (double)(unit - units) + (quota->tres.kind == BL_TRES_MEMORY ? -1 : 1));
    quota->value = floor(quota->value);
    return true;
}

static bool parse_value(const char *text, bl_quota *quota, bl_error *error)
{
    if (bl_measure_has_tres(quota->measure))
        return parse_amount(text, quota, error);
    int64_t value = 0;
    bool is_time = quota->measure == BL_MINUTES_ASKED || quota->measure == BL_MINUTES_USED;
    bool ok = is_time ? bl_export_duration(text, BL_MINUTE, &value, error)
                      : bl_slurm_count(text, UINT32_MAX, &value, error);
    quota->value = is_time ? ceil(bl_seconds(value) / 60) : (double)value;
    return ok;
}

/* `item` is the TRES as a list names it, or NULL if the field is no list. */
static bool add_quota(const bl_quota_owner *owner, const spelling *kind, const char *key,
                      const char *item, const char *text, bl_error *error)
{
    bl_quota quota = {.scope = kind->scope, .measure = kind->measure};
    /* Older releases give a QOS's limits for each user the names of an association's. */
    if (owner->is_qos && quota.scope == BL_FOR_EACH_ASSOCIATION)
        quota.scope = BL_FOR_EACH_USER;
    if ((item || kind->tres) && !bl_tres_parse(item ? item : kind->tres, &quota.tres, error))
        return false;
    if (bl_export_is_unset(text))
        return true;
    if (!parse_value(text, &quota, error))
        return false;
    if (quota.tres.kind == BL_TRES_UNCOUNTED)
        return bl_note_unmodelled(owner, bl_labelf("%s=%s", key, item).text, error);
    if (owner->quotas->all.count == QUOTAS_MAX)
        return bl_fail(error, "at most %d limits may be set in all", QUOTAS_MAX);
    char *name = bl_format(error, "%s%s%s=%.40s of %s%.80s", key, item ? " " : "", item ? item : "",
                           text, owner->title, owner->name);
    bool ok =
        name && bl_names_intern(&owner->quotas->names, name, strlen(name), &quota.name, error);
    free(name);
    return ok && bl_vec_push(&owner->quotas->all, quota, error);
}

static bool add_list(const bl_quota_owner *owner, const spelling *kind,
                     const bl_export_field *field, bl_error *error)
{
    char *rest = field->text, *item = NULL, *text;
    bool ok = true;
    for (int count = 0; ok && (ok = bl_next_setting(&rest, &item, &text, error)) && item; count++)
        ok = count < QUOTAS_IN_FIELD_MAX
                 ? add_quota(owner, kind, field->key, item, text, error)
                 : bl_fail(error, "the limit is %d TRES", QUOTAS_IN_FIELD_MAX);
    return ok;
}

bool bl_read_quota_field(const bl_quota_owner *owner, const bl_export_field *field, bl_error *error)
{
    /* GrpTRESRaw is sshare's word for what has been used. */
    if (!bl_slurm_list_has("Grp,Max,Min", bl_labelf("%.3s", field->key).text) ||
        strcasecmp(field->key, "GrpTRESRaw") == 0 || bl_export_is_unset(field->text))
        return true;
    for (const spelling *kind = spellings; kind < spellings + BL_COUNT(spellings); kind++) {
        if (!bl_slurm_list_has(kind->keys, field->key))
            continue;
        return bl_export_is_whole(field->text, error) &&
               (bl_measure_has_tres(kind->measure) && !kind->tres
                    ? add_list(owner, kind, field, error)
                    : add_quota(owner, kind, field->key, NULL, field->text, error));
    }
    return bl_note_unmodelled(owner, field->key, error);
}
