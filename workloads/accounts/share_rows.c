#include "workloads/accounts/share_rows.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/slurm/lines.h"

#define ROWS_MAX 1000000
#define ACCOUNT_KEYS "Account,Acct"

static bool intern(const bl_share_rows *rows, const char *text, bl_name *name, bl_error *error)
{
    return bl_export_is_whole(text, error) &&
           bl_names_intern(rows->names, text, strlen(text), name, error);
}

static bool set_shares(const char *text, double *shares, bl_error *error)
{
    /* The database's own spelling of "parent" is the largest signed number. */
    int64_t count = INT32_MAX;
    if (strcasecmp(text, "parent") != 0 && !bl_slurm_count(text, UINT32_MAX, &count, error))
        return false;
    *shares = count == INT32_MAX ? BL_SHARES_OF_PARENT : (double)count;
    return true;
}

static bool set_cluster(bl_share_rows *rows, const char *text, bl_error *error)
{
    bl_name earlier = rows->cluster;
    return bl_names_intern(rows->names, text, strlen(text), &rows->cluster, error) &&
           (!earlier || earlier == rows->cluster ||
            bl_fail(error, "the file holds several clusters, %.40s and %.40s; export only one",
                    bl_names_text(rows->names, earlier), text));
}

/* A fixed width cuts most lists of QOSs short. Nothing of the tree depends on them. */
static bool set_qos(const bl_share_rows *rows, const char *text, bl_name *name, bl_error *error)
{
    return text[strlen(text) - 1] == '+' || intern(rows, text, name, error);
}

static bool set_field(bl_share_rows *rows, bl_share_row *row, const bl_export_field *field,
                      bool is_dumped, bl_error *error)
{
    const char *key = field->key, *text = field->text;
    if (!*text)
        return true;
    if (bl_slurm_list_has(ACCOUNT_KEYS, key))
        return intern(rows, text, &row->account, error);
    if (strcasecmp(key, "User") == 0)
        return intern(rows, text, &row->user, error);
    if (bl_slurm_list_has("ParentName,Par Name", key))
        return intern(rows, text, &row->parent, error);
    if (strcasecmp(key, "Partition") == 0)
        return intern(rows, text, &row->partition, error);
    if (strcasecmp(key, "Cluster") == 0)
        return set_cluster(rows, text, error);
    if (bl_slurm_list_has(is_dumped ? "Fairshare" : BL_SHARES_COLUMNS, key))
        return set_shares(text, &row->terms.shares, error);
    if (strcasecmp(key, "Priority") == 0)
        return bl_export_is_unset(text) ||
               bl_slurm_count(text, UINT32_MAX, &row->terms.priority, error);
    if (bl_slurm_list_has("DefaultAccount,Def Acct", key))
        return intern(rows, text, &row->terms.default_account, error);
    if (bl_slurm_list_has("DefaultQOS,Def QOS", key))
        return set_qos(rows, text, &row->terms.default_qos, error);
    return !bl_slurm_list_has("QOS,QosLevel", key) ||
           set_qos(rows, text, &row->terms.allowed_qos, error);
}

static bool set_quotas(const bl_share_rows *rows, bl_share_row *row, const bl_export_record *record,
                       bl_error *error)
{
    bl_quota_owner owner = {rows->quotas, rows->notes, false,
                            row->user ? "its user's association" : "the account ",
                            row->user ? "" : bl_names_text(rows->names, row->account)};
    bl_quota_span *span = &row->terms.quotas;
    span->first = rows->quotas->all.count;
    for (size_t i = 0; i < record->count; i++)
        if (!bl_read_quota_field(&owner, &record->fields[i], error))
            return bl_fail_in(error, "%.60s", record->fields[i].key);
    span->count = rows->quotas->all.count - span->first;
    return true;
}

/* An account's parent is the last account that was indented less. Without `tree`, sacctmgr aligns
 * names to the right, and their blanks then say nothing about depth. */
static bool place_by_depth(bl_share_rows *rows, bl_share_row *row, size_t depth, bl_error *error)
{
    if (rows->all.count == 0)
        rows->is_indented = depth == 0;
    if (!rows->is_indented || row->user)
        return true;
    if (depth >= BL_ACCOUNT_DEPTH_MAX)
        return bl_fail(error, "accounts may be nested %d deep", BL_ACCOUNT_DEPTH_MAX);
    if (!row->parent && depth > 0)
        row->parent = rows->ancestors[depth - 1];
    for (; depth < BL_ACCOUNT_DEPTH_MAX; depth++)
        rows->ancestors[depth] = row->account;
    return true;
}

/* In a dump, an account or a user belongs to the last Parent line. */
static bool place_by_kind(const bl_share_rows *rows, bl_share_row *row, const char *kind,
                          bl_error *error)
{
    if (strcasecmp(kind, "Cluster") == 0)
        return intern(rows, "root", &row->account, error);
    *(strcasecmp(kind, "User") == 0 ? &row->account : &row->parent) = rows->dump_parent;
    return true;
}

bool bl_share_rows_add(bl_share_rows *rows, const bl_export_record *record, bl_error *error)
{
    const bl_export_field *first = &record->fields[0];
    if (record->is_dumped && strcasecmp(first->key, "Parent") == 0)
        return intern(rows, first->text, &rows->dump_parent, error);
    bl_share_row row = {.terms = BL_EQUAL_SHARE, .line = record->line};
    if (record->is_dumped && !place_by_kind(rows, &row, first->key, error))
        return false;
    for (size_t i = 0; i < record->count; i++)
        if (!set_field(rows, &row, &record->fields[i], record->is_dumped, error))
            return bl_fail_in(error, "%.60s", record->fields[i].key);
    if (!row.account)
        return bl_fail(error, "the account is missing");
    if (rows->all.count == ROWS_MAX)
        return bl_fail(error, "the limit is %d associations", ROWS_MAX);
    return (record->is_dumped ||
            place_by_depth(rows, &row, bl_export_find(record, ACCOUNT_KEYS)->indent, error)) &&
           set_quotas(rows, &row, record, error) && bl_vec_push(&rows->all, row, error);
}
