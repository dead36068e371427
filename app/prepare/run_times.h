/* Requested run times: what cutting jobs off at them costs, and --estimates, which sets others. */
#ifndef BL_APP_PREPARE_RUN_TIMES_H
#define BL_APP_PREPARE_RUN_TIMES_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "sim/estimates.h"

/* Adds a note if stopping jobs at their limits removes much of their work. */
bool bl_note_cut_work(const bl_job_set *jobs, bl_notes *notes, bl_error *error);

/* If the model has users state their confidence, the caller frees `*stated`, even if this fails. */
bool bl_apply_estimates(bl_job_set *jobs, const bl_options *options, bl_confidence **stated,
                        bl_error *error);

#endif
