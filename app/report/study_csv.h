/* The CSV files of a sweep. */
#ifndef BL_APP_REPORT_STUDY_CSV_H
#define BL_APP_REPORT_STUDY_CSV_H

#include <stdio.h>

#include "app/questions/sweep/summary.h"

/* A study's result as --format csv gives it, which is as summary.csv. It cannot fail. */
bool bl_print_study_csv(FILE *out, const cJSON *result, bl_error *error);

/* runs.csv: a row for each finished run. */
void bl_write_runs_csv(FILE *out, const bl_summary *summary);

/* summary.csv: a row for each cell and metric. */
void bl_write_summary_csv(FILE *out, const bl_summary *summary);

/* groups.csv: like summary.csv, for the mean wait of each account and class of job. */
void bl_write_groups_csv(FILE *out, const bl_summary *summary);

#endif
