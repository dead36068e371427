/* Numbers, times and flags as a slurm.conf spells them. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_VALUES_H
#define BL_WORKLOADS_MACHINE_SLURM_VALUES_H

#include "base/error.h"
#include "batchlab/time.h"

bool bl_slurm_is_unlimited(const char *text);

/* From 0 to `most`, and written as in C, with an optional k for 1024. UNLIMITED is `unlimited`. */
bool bl_slurm_number(const char *text, int64_t most, int64_t unlimited, int64_t *number,
                     bl_error *error);

/* A bare number is minutes, and Slurm rounds any time up to whole minutes. UNLIMITED is BL_NEVER.
 */
bool bl_slurm_minutes(const char *text, bl_time *time, bl_error *error);

bool bl_slurm_flag(const char *text, bool *flag, bl_error *error);

#endif
