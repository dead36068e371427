/* A workflow's metrics, ours beside Seqera's. */
#ifndef BL_APP_REPORT_WORKFLOW_H
#define BL_APP_REPORT_WORKFLOW_H

#include "app/report/table.h"

/* Adds to the array `rows` one for each metric, or none unless the result has "seqera". */
void bl_add_workflow_rows(cJSON *rows, const cJSON *result);
extern const bl_column bl_workflow_columns[];

#endif
