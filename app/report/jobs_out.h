/* The CSV of --jobs-out: a row for each policy and job, in the columns that evalys reads. */
#ifndef BL_APP_REPORT_JOBS_OUT_H
#define BL_APP_REPORT_JOBS_OUT_H

#include <stdio.h>

#include "app/measure/subject.h"
#include "app/questions/run.h"

bool bl_write_jobs(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count,
                   bl_error *error);

#endif
