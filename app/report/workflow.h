/* A workflow's metrics, ours beside Seqera's. */
#ifndef BL_APP_REPORT_WORKFLOW_H
#define BL_APP_REPORT_WORKFLOW_H

#include <stdio.h>

#include "base/json.h"

/* Prints nothing unless the result has "seqera". */
void bl_print_workflow(FILE *out, const cJSON *result);

#endif
