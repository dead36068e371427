/* JSON rows as CSV, with nested keys joined by dots: wait.mean. */
#ifndef BL_APP_REPORT_CSV_H
#define BL_APP_REPORT_CSV_H

#include <stdio.h>

#include "base/json.h"

/* `rows` is an array of objects. The columns are every key that some row has, in order of first
 * appearance. Arrays are left out, and null is an empty cell. */
bool bl_print_csv(FILE *out, const cJSON *rows, bl_error *error);

/* The same for one object. */
bool bl_print_csv_row(FILE *out, const cJSON *row, bl_error *error);

#endif
