/* Which of a log's jobs a scenario is about. */
#ifndef BL_APP_PREPARE_SELECTION_H
#define BL_APP_PREPARE_SELECTION_H

#include "app/prepare/job_set.h"
#include "app/scenario/scenario.h"
#include "app/scenario/window.h"

/* The jobs to replay: those of the window, after --resample. The set must be freed even if this
 * fails. */
bool bl_select_jobs(bl_job_set *jobs, const bl_scenario *scenario, const bl_workload *log,
                    bl_notes *notes, bl_error *error);

/* For a question about what really happened: the jobs of `window` that ran. A note counts the
 * others. The set must be freed even if this fails. */
bool bl_select_jobs_that_ran(bl_job_set *jobs, const bl_workload *log, bl_range window,
                             bl_notes *notes, bl_error *error);

/* Whether the scenario replays nothing, and only shows what the log recorded. */
bool bl_shows_only_recorded(const bl_scenario *scenario);

#endif
