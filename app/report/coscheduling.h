/* A comparison's tables of sharing, energy and interruptions. */
#ifndef BL_APP_REPORT_COSCHEDULING_H
#define BL_APP_REPORT_COSCHEDULING_H

#include "app/report/table.h"

/* Prints those for which the result's "runs" have figures, each after an empty line. */
void bl_print_coscheduling(FILE *out, const cJSON *runs);

#endif
