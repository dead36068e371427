/* A comparison's tables of jobs that share nodes. */
#ifndef BL_APP_REPORT_SHARING_H
#define BL_APP_REPORT_SHARING_H

#include "app/report/outline.h"

/* Adds nothing unless the result's "runs" have the metrics of sharing. */
void bl_outline_sharing(bl_outline *outline, const cJSON *runs);

#endif
