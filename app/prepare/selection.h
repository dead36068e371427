/* Which of a log's jobs a scenario replays: its window, and then --resample. */
#ifndef BL_APP_PREPARE_SELECTION_H
#define BL_APP_PREPARE_SELECTION_H

#include "app/prepare/job_set.h"
#include "app/scenario/scenario.h"

/* The set must be freed even if this fails. */
bool bl_select_jobs(bl_job_set *jobs, const bl_scenario *scenario, const bl_workload *log,
                    bl_notes *notes, bl_error *error);

#endif
