/* The tables that follow a comparison's main one. */
#ifndef BL_APP_REPORT_SIDE_TABLES_H
#define BL_APP_REPORT_SIDE_TABLES_H

#include "app/report/outline.h"

/* Adds those for which the result's "runs" have metrics. */
void bl_outline_side_tables(bl_outline *outline, const cJSON *runs);

/* The least difference that a percentage shows. */
#define BL_LEAST_SHOWN 0.001

#endif
