/* Slurm's own logs, restated by Slurm's rules as what its users asked for. */
#ifndef BL_APP_PREPARE_SLURM_REQUESTS_REQUESTS_H
#define BL_APP_PREPARE_SLURM_REQUESTS_REQUESTS_H

#include "base/notes.h"
#include "sim/setup.h"

/* The hook `restate` of app/prepare/site/site_scheduler.h. */
bool bl_slurm_restate(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                      bl_dependencies *dependencies, bl_notes *notes, bl_error *error);

#endif
