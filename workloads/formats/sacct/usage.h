/* What a row of Slurm's accounting says that its job or step used: memory, CPU time and energy. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_USAGE_H
#define BL_WORKLOADS_FORMATS_SACCT_USAGE_H

#include "workloads/formats/sacct/cells.h"

/* Raises the peak of `used` to the row's, within the job's `memory` if that is positive. With
 * `adds_cpu` it also adds the row's CPU time. */
bool bl_sacct_add_usage(const bl_sacct_row *row, int64_t memory, bool adds_cpu, bl_usage *used,
                        bl_error *error);

/* Not positive if the row has none. */
double bl_sacct_row_joules(const bl_sacct_row *row);

/* Gives a job that has no measured power that of this step of it, if the step can stand for it. */
void bl_sacct_take_step_energy(const bl_sacct_row *row, bl_job *job);

#endif
