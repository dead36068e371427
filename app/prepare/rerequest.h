/* A whole workload's requests, set anew from an allocation table. */
#ifndef BL_APP_PREPARE_REREQUEST_H
#define BL_APP_PREPARE_REREQUEST_H

#include "sim/workload.h"

/* `jobs` are copies of the log's. Each still needs the time that its logged request and `grace`
 * let it run, and keeps whatever its rule does not give. */
bool bl_rerequest(bl_jobs *jobs, const bl_workload *log, const char *table_path, bl_time grace,
                  bl_notes *notes, bl_error *error);

#endif
