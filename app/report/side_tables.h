/* The tables that follow a comparison's main one. */
#ifndef BL_APP_REPORT_SIDE_TABLES_H
#define BL_APP_REPORT_SIDE_TABLES_H

#include "app/report/table.h"

/* Prints those for which the result's "runs" have metrics, each after an empty line. */
void bl_print_side_tables(FILE *out, const cJSON *runs);

#endif
