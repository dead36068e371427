#ifndef BL_WORKLOADS_FORMATS_JOBS_CSV_WRITER_H
#define BL_WORKLOADS_FORMATS_JOBS_CSV_WRITER_H

#include <stdio.h>

#include "sim/workload.h"

/* Writes a row for each job, in seconds and bytes; the caller checks ferror. An unknown value is an
 * empty cell. A job's submit time is written as the time it became eligible, from which its wait
 * counts. */
bool bl_jobs_csv_write(FILE *out, const bl_workload *workload, bl_error *error);

#endif
