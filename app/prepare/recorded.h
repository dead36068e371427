/* What really happened, as a schedule that can stand beside simulated ones. */
#ifndef BL_APP_PREPARE_RECORDED_H
#define BL_APP_PREPARE_RECORDED_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "app/scenario/recorded_policy.h"
#include "sim/schedule.h"
#include "sim/setup.h"

/* Fails unless some of the jobs have a recorded wait. `purpose` is what needs them. */
bool bl_require_waits(const bl_job *jobs, size_t count, const char *purpose, bl_error *error);

/* The schedule has no placements and may exceed the machine. A job that never ran is
 * cancelled, and any other with no recorded wait is rejected, with no obstacle. With
 * `dependencies`, which may be NULL, jobs arrive as bl_released_jobs says. It must be freed even if
 * this fails. */
bool bl_recorded_schedule(bl_schedule *schedule, const bl_job_set *jobs, const bl_demands *demands,
                          const bl_dependencies *dependencies, const bl_options *options,
                          bl_error *error);

/* A copy of the jobs, each eligible from when the log shows its dependencies met, since a replay's
 * waits count from then too. Their recorded starts are the same. The caller frees it. */
bl_job *bl_released_jobs(const bl_job_set *jobs, const bl_dependencies *dependencies,
                         bl_error *error);

#endif
