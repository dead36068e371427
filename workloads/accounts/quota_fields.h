/* The fields of an export that are limits, under the names that each release gives them. */
#ifndef BL_WORKLOADS_ACCOUNTS_QUOTA_FIELDS_H
#define BL_WORKLOADS_ACCOUNTS_QUOTA_FIELDS_H

#include "base/notes.h"
#include "sim/accounts.h"
#include "workloads/accounts/export.h"

/* The QOS or association whose record is being read. */
typedef struct bl_quota_owner {
    bl_quotas *quotas;
    bl_notes *notes;
    bool is_qos;
    const char *title, *name; /* "the account " and "physics" */
} bl_quota_owner;

/* Adds the field's quotas, if it is a limit. One that is not modelled gets a note, and any other
 * field is passed over. */
bool bl_read_quota_field(const bl_quota_owner *owner, const bl_export_field *field,
                         bl_error *error);

/* Notes that the owner's kind of record has a setting without effect here. */
bool bl_note_unmodelled(const bl_quota_owner *owner, const char *setting, bl_error *error);

#endif
