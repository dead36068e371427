/* The tables that follow a comparison's main one. */
#ifndef BL_APP_REPORT_SIDE_TABLES_H
#define BL_APP_REPORT_SIDE_TABLES_H

#include "app/report/columns.h"

/* Prints those for which the result's "runs" have metrics, each after an empty line. */
void bl_print_side_tables(FILE *out, const cJSON *runs);

/* The least difference that a percentage shows. */
#define BL_LEAST_SHOWN 0.001

#define BL_PERIODS_DIFFER                                                                          \
    "The runs end at different times, so utilisation and energy are not over one common period. "  \
    "The cores used while jobs arrive are."

bool bl_periods_differ(const cJSON *runs);

/* Has useful use if work was lost, and the common period if the runs' own differ. It may have no
 * column but the policy. */
bl_columns bl_use_columns(const cJSON *runs);

#endif
