/* The rules for a job's size, applied again to a job of a log that has been restated. */
#ifndef BL_APP_PREPARE_SLURM_REQUESTS_SIZES_H
#define BL_APP_PREPARE_SLURM_REQUESTS_SIZES_H

#include "app/prepare/site/site_scheduler.h"

/* The hook `resubmit` of app/prepare/site/site_scheduler.h. */
bool bl_slurm_resubmit(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                       const bl_resubmission *again, bl_job *job, bl_error *error);

#endif
