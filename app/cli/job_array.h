/* A sweep as a Slurm job array, with a job after it that merges the results. */
#ifndef BL_APP_CLI_JOB_ARRAY_H
#define BL_APP_CLI_JOB_ARRAY_H

#include <stddef.h>

#include "base/error.h"

typedef struct cli_job_array {
    const char *study, *folder; /* both exist */
    size_t tasks;
    const char *options;  /* for sbatch, separated by blanks; may be NULL */
    const char *scenario; /* the file of --scenario; may be NULL */
    bool submits;         /* or only writes the scripts */
} cli_job_array;

bool cli_submit_job_array(const cli_job_array *array, bl_error *error);

#endif
