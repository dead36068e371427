/* A workflow's metrics as Seqera Platform's manual defines those on a run's page. */
#ifndef BL_APP_MEASURE_WORKFLOW_H
#define BL_APP_MEASURE_WORKFLOW_H

#include "app/prepare/billing.h"
#include "base/json.h"

/* They are those of a whole run, so a log has them only if it is a workflow's trace and the options
 * cut no window from it. */
bool bl_has_seqera_metrics(const bl_workload *log, const bl_options *options);

/* Adds "seqera". A metric that the trace's columns do not give is null. */
bool bl_add_seqera_metrics(const bl_workload *log, const bl_billing *billing, cJSON *result,
                           bl_error *error);

#endif
