/* What the job in a row of Slurm's accounting asked for. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_ASK_H
#define BL_WORKLOADS_FORMATS_SACCT_ASK_H

#include "workloads/formats/sacct/cells.h"
#include "workloads/formats/sacct/command.h"

/* Gives the row's ask to the workload's jobs from `first` on, which the row has just made. A field
 * that cannot be read says nothing, so only a lack of memory is a failure. */
bool bl_sacct_add_ask(bl_workload *workload, size_t first, const bl_sacct_row *row,
                      bl_sacct_commands *recent, bl_error *error);

#endif
