/* Writing a workload as the jobs CSV that jobs_csv.c reads. */
#ifndef BL_WORKLOADS_FORMATS_JOBS_CSV_WRITER_H
#define BL_WORKLOADS_FORMATS_JOBS_CSV_WRITER_H

#include <stdio.h>

#include "sim/workload.h"

/* Writes a row for each job, in seconds and bytes, to `out`, which stays the caller's to check with
 * ferror and to close. An unknown value is an empty cell. A job's submit time is written as the
 * time it became eligible, from which its wait counts. Fails if memory runs out or a job has a
 * value that could not be read again. */
bool bl_jobs_csv_write(FILE *out, const bl_workload *workload, bl_error *error);

#endif
