/* Each workflow's utility curve, and what policies see of it in each task. */
#ifndef BL_APP_PREPARE_VALUE_WORKFLOW_CURVES_H
#define BL_APP_PREPARE_VALUE_WORKFLOW_CURVES_H

#include "app/prepare/job_set.h"
#include "sim/setup.h"

/* Completes what bl_find_workflows began. */
bool bl_value_workflows(bl_workflows *workflows, const bl_job_set *jobs,
                        const bl_dependencies *dependencies, const bl_utility *utility,
                        bl_error *error);

#endif
