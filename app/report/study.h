/* A study's summary for people and for spreadsheets. */
#ifndef BL_APP_REPORT_STUDY_H
#define BL_APP_REPORT_STUDY_H

#include "app/questions/sweep/summary.h"
#include "app/report/render.h"

extern const bl_renderer bl_study_renderer;

/* The renderer's CSV, which is summary.csv. It cannot fail. */
bool bl_print_study_csv(FILE *out, const cJSON *result, bl_error *error);

/* runs.csv: a row for each finished run. */
void bl_write_runs_csv(FILE *out, const bl_summary *summary);

/* summary.csv: a row for each cell and metric. */
void bl_write_summary_csv(FILE *out, const bl_summary *summary);

/* groups.csv: like summary.csv, for the mean wait of each account and class of job. */
void bl_write_groups_csv(FILE *out, const bl_summary *summary);

#endif
