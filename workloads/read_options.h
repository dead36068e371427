/* What the user says about how to read a log. All zeros gives the defaults. The texts are borrowed.
 */
#ifndef BL_WORKLOADS_READ_OPTIONS_H
#define BL_WORKLOADS_READ_OPTIONS_H

#include <stdbool.h>

#include "base/progress.h"

typedef struct bl_read_options {
    const char *format;   /* a reader's name; NULL to recognise each file by its content */
    const char *timezone; /* of local times; NULL for UTC */
    /* NAME,NAME,... for a log with no header, or ours=theirs,... for other names; may be NULL. */
    const char *columns;
    /* Whether jobs that sacct, PBS, LSF and SWF logs show as cancelled while they waited become
     * jobs with BL_JOB_NEVER_RAN. Otherwise they are dropped. */
    bool replay_cancelled;
    bool keeps_hosts; /* whether to fill the workload's `hosts`, from a Slurm, PBS or LSF log */
    const bl_progress *progress; /* may be NULL */
} bl_read_options;

#endif
