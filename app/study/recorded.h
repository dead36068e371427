/* What really happened, as a schedule that can stand beside simulated ones. */
#ifndef BL_APP_STUDY_RECORDED_H
#define BL_APP_STUDY_RECORDED_H

#include "app/study/experiment.h"
#include "sim/schedule.h"

#define BL_RECORDED "recorded"

/* Holds `recorded` alone. It is no bl_policy, so it is kept apart from those. */
extern const bl_catalog bl_recorded_catalog;

/* Whether a value of --policy names it. */
bool bl_is_recorded(const char *policy);

/* Fails unless some of the jobs have a recorded wait. `purpose` is what needs them. */
bool bl_require_waits(const bl_job *jobs, size_t count, const char *purpose, bl_error *error);

/* The schedule has no placements and may exceed the machine. A job with no recorded wait is
 * rejected, with no obstacle. It must be freed even if this fails. */
bool bl_recorded_schedule(const bl_experiment *experiment, bl_schedule *schedule, bl_error *error);

#endif
