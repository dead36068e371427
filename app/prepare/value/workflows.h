/* --workflows: which jobs share one utility curve. */
#ifndef BL_APP_PREPARE_VALUE_WORKFLOWS_H
#define BL_APP_PREPARE_VALUE_WORKFLOWS_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "sim/setup.h"

/* Gives each workflow its tasks and its time of submission, but no curve yet. They must be freed
 * even if this fails. */
bool bl_find_workflows(bl_workflows *workflows, const bl_job_set *jobs,
                       const bl_dependencies *dependencies, const bl_options *options,
                       bl_notes *notes, bl_error *error);
void bl_workflows_free(bl_workflows *workflows);

#endif
