/* A whole workload's requests, set anew from an allocation table. */
#ifndef BL_APP_PREPARE_REREQUEST_H
#define BL_APP_PREPARE_REREQUEST_H

#include "app/prepare/job_set.h"

/* Each job still needs the time that its logged request let it run, and keeps whatever its rule
 * does not give. */
bool bl_rerequest(bl_job_set *jobs, const char *table_path, bl_notes *notes, bl_error *error);

#endif
