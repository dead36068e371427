/* --checkpoint: jobs run for longer, and ask for longer, by the checkpoints that they write. */
#ifndef BL_APP_PREPARE_CHECKPOINTING_H
#define BL_APP_PREPARE_CHECKPOINTING_H

#include "app/prepare/job_set.h"
#include "app/prepare/site/site.h"
#include "sim/checkpoints.h"

/* Lengthens the run times and limits to courses (sim/checkpoints.h), and the grace with them, so
 * that a job that would have kept its limit still does. */
bool bl_add_checkpoints(bl_job_set *jobs, const bl_checkpoints *rule, const bl_site *site,
                        bl_notes *notes, bl_error *error);

#endif
