/* --warm-start: a window begins with the jobs that the log had running and queued at that time. */
#ifndef BL_APP_PREPARE_WARM_START_H
#define BL_APP_PREPARE_WARM_START_H

#include "app/prepare/job_set.h"

/* Puts those jobs before the set's own, and sets its `begin` and `inherited`. It fails unless the
 * set is a window of a log with recorded waits. */
bool bl_warm_start(bl_job_set *jobs, bl_notes *notes, bl_error *error);

#endif
