/* One policy on one experiment: simulated, checked if asked, and measured. */
#ifndef BL_APP_QUESTIONS_RUN_H
#define BL_APP_QUESTIONS_RUN_H

#include "app/prepare/experiment.h"
#include "base/progress.h"
#include "sim/schedule.h"

/* All zeros is one that has not been made. */
typedef struct bl_run {
    bl_spec policy;
    bl_schedule schedule;
    cJSON *metrics;
} bl_run;

/* `wanted` is as for bl_measure, and `progress` may be NULL. The run borrows from the experiment,
 * and must be freed even if this fails. */
bool bl_run_policy(bl_run *run, const bl_experiment *experiment, const char *policy,
                   const char *const *wanted, const bl_progress *progress, bl_error *error);

/* Only simulates and checks, and tells `observer`, which may be NULL, what happens. */
bool bl_run_simulate(bl_run *run, const bl_experiment *experiment, const char *policy,
                     const bl_observer *observer, const bl_progress *progress, bl_error *error);

/* The same, but the schedule need only hold for that job and those that ended before it. */
bool bl_run_simulate_for(bl_run *run, const bl_experiment *experiment, const char *policy,
                         size_t job, bl_error *error);
void bl_run_free(bl_run *run);

/* Makes all the metrics of a run that has its policy and schedule. */
bool bl_run_measure(bl_run *run, const bl_experiment *experiment, bl_error *error);

/* Of all its jobs, measured or not, that ran in the log. */
size_t bl_run_rejected(const bl_run *run);

bool bl_run_is_recorded(const bl_run *run);

/* The first of some runs that is not `recorded`, or NULL. */
const bl_run *bl_first_simulated(const bl_run *runs, size_t count);

#endif
