#ifndef BL_WORKLOADS_FORMATS_SWF_WRITER_H
#define BL_WORKLOADS_FORMATS_SWF_WRITER_H

#include <stdio.h>

#include "sim/workload.h"

/* Writes the Standard Workload Format; the caller checks ferror. A kind of name that is not all
 * numbers is renumbered; queues keep their names in the header. The format has no place for GPUs,
 * nodes or features, and a job's submit time is written as the time it became eligible. */
bool bl_swf_write(FILE *out, const bl_workload *workload, bl_error *error);

#endif
