/* The tables of a comparison that show resources: how much of each was used, and how much of the
 * waiting each caused. The terminal and the page share them. */
#ifndef BL_APP_REPORT_RESOURCES_H
#define BL_APP_REPORT_RESOURCES_H

#include "app/report/columns.h"

/* For rows that are a result's "runs": cores, memory, GPUs, the policy and limits. */
bl_columns bl_resource_columns(void);

/* A machine may have too many extras for a column each, so they get a table of their own. Adds to
 * the array `rows` one for each of the runs and each extra that any of them used or waited for. */
void bl_add_extra_rows(cJSON *rows, const cJSON *runs);
extern const bl_column bl_extra_columns[];

#endif
