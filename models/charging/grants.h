/* Project grants, as NCI keeps them: a job's requested cost is reserved when it is admitted, its
 * real cost is charged when it ends, and what is left of a grant lapses with its period. */
#ifndef BL_MODELS_CHARGING_GRANTS_H
#define BL_MODELS_CHARGING_GRANTS_H

#include "models/charging/slowed.h"
#include "sim/admission.h"

typedef struct bl_grant {
    double amount;
    bl_time period; /* 0 if the account has no grant, and so no limit */
} bl_grant;

typedef struct bl_grants {
    /* Set by the caller. `price` is never NaN. */
    double (*price)(const void *context, const bl_job *job, bl_placing where, bl_time elapsed);
    const void *context;
    bl_slowed_terms slowed;
    bl_time origin; /* when the first period starts */

    bl_grant *by_account;
    size_t accounts;
    bl_admission admission;
} bl_grants;

/* Reads a CSV of account,amount[,period]. It must not move. Free it even if this fails. */
bool bl_grants_read(bl_grants *grants, const char *path, const bl_workload *log, bl_notes *notes,
                    bl_error *error);
void bl_grants_free(bl_grants *grants);

#endif
