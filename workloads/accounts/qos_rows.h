/* The QOSs that a file lists: rows of `sacctmgr show qos`, or the QOS lines of a dump. */
#ifndef BL_WORKLOADS_ACCOUNTS_QOS_ROWS_H
#define BL_WORKLOADS_ACCOUNTS_QOS_ROWS_H

#include "workloads/accounts/quota_fields.h"

/* That one QOS may preempt another, which the file may define later. */
typedef struct bl_qos_link {
    uint32_t preemptor;
    bl_name victim;
} bl_qos_link;

/* Start with the first three set. */
typedef struct bl_qos_rows {
    bl_qos_list *list;
    bl_quotas *quotas;
    bl_notes *notes;
    BL_VEC(bl_qos_link) links;
    bl_names victims;
} bl_qos_rows;

bool bl_qos_rows_add(bl_qos_rows *rows, const bl_export_record *record, bl_error *error);

/* Fills each QOS's `preempts`, once all are added. */
bool bl_qos_rows_link(const bl_qos_rows *rows, bl_error *error);

/* Leaves the list and the quotas to their owner. */
void bl_qos_rows_free(bl_qos_rows *rows);

#endif
