/* A comparison's tables of jobs that share nodes. */
#ifndef BL_APP_REPORT_SHARING_H
#define BL_APP_REPORT_SHARING_H

#include "app/report/table.h"

/* Prints nothing unless one of the result's "runs" has such metrics. */
void bl_print_sharing(FILE *out, const cJSON *runs);

#endif
