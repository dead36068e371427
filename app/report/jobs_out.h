/* The CSV of --jobs-out: a row for each policy and stint, in the columns that evalys reads. A job
 * with no stint has one row too. Each type of extra resource that the machine has adds a column. */
#ifndef BL_APP_REPORT_JOBS_OUT_H
#define BL_APP_REPORT_JOBS_OUT_H

#include <stdio.h>

#include "app/measure/subject.h"
#include "app/questions/run.h"

/* The caller checks ferror. */
bool bl_write_jobs(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count,
                   bl_error *error);

#endif
