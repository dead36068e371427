/* Slurm's accounting database, from what `sshare -a`, `sacctmgr show assoc`, `sacctmgr show qos`
 * and `sacctmgr dump` write. */
#ifndef BL_WORKLOADS_ACCOUNTS_DATABASE_H
#define BL_WORKLOADS_ACCOUNTS_DATABASE_H

#include "base/notes.h"
#include "workloads/accounts/share_tree.h"

/* All zeros is an empty one. */
typedef struct bl_database {
    bl_share_tree tree;
    bl_qos_list qos;
    bl_quotas quotas;
} bl_database;

/* Either path may be NULL. The tree then has only its root, and the QOSs are those of a dump at
 * `shares_path`. The database must start empty, and be freed even if this fails. */
bool bl_database_read(bl_database *database, const char *shares_path, const char *qos_path,
                      bl_notes *notes, bl_error *error);
void bl_database_free(bl_database *database);

#endif
