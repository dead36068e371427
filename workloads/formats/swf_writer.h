/* Writing a workload in the Standard Workload Format. */
#ifndef BL_WORKLOADS_FORMATS_SWF_WRITER_H
#define BL_WORKLOADS_FORMATS_SWF_WRITER_H

#include <stdio.h>

#include "sim/workload.h"

/* Writes the jobs to `out`, which stays the caller's to check with ferror and to close. A kind of
 * name that is not all numbers is renumbered; queues keep their names in the header. A job's submit
 * time is written as the time it became eligible. Fails, having written nothing, if memory runs out
 * or a job has a value that could not be read again. */
bool bl_swf_write(FILE *out, const bl_workload *workload, bl_error *error);

/* Adds notes on what of these jobs the format cannot hold. Fails only if memory runs out. */
bool bl_swf_note_losses(const bl_workload *workload, bl_notes *notes, bl_error *error);

#endif
