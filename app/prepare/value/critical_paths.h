/* How soon jobs could end on a machine with room for all, given their arrivals and dependencies. */
#ifndef BL_APP_PREPARE_VALUE_CRITICAL_PATHS_H
#define BL_APP_PREPARE_VALUE_CRITICAL_PATHS_H

#include "app/prepare/job_set.h"
#include "sim/setup.h"

typedef struct bl_critical_path {
    bl_time end_by_runtime, end_by_request; /* if jobs take the log's run times, or its requests */
    bl_time tail; /* the longest chain of the replay's requests in its workflow after its end */
} bl_critical_path;

/* By job. The caller frees them. NULL if memory runs out. */
bl_critical_path *bl_critical_paths(const bl_job_set *jobs, const bl_dependencies *dependencies,
                                    const bl_workflows *workflows, bl_error *error);

#endif
