/* One policy on one experiment: simulated, checked if asked, and measured. */
#ifndef BL_APP_QUESTIONS_RUN_H
#define BL_APP_QUESTIONS_RUN_H

#include "app/prepare/experiment.h"
#include "app/questions/parallel.h"
#include "sim/schedule.h"

/* All zeros is one that has not been made. */
typedef struct bl_run {
    bl_spec policy;
    bl_schedule schedule;
    cJSON *figures;
} bl_run;

/* `progress` may be NULL. The run must be freed even if this fails. */
bool bl_run_policy(bl_run *run, const bl_experiment *experiment, const char *policy,
                   const bl_progress *progress, bl_error *error);

/* The same under the eyes of an observer, which may be NULL, and with no figures. */
bool bl_run_simulate(bl_run *run, const bl_experiment *experiment, const char *policy,
                     const bl_observer *observer, const bl_progress *progress, bl_error *error);
void bl_run_free(bl_run *run);

/* Makes the figures of a run that has its policy and schedule. */
bool bl_run_measure(bl_run *run, const bl_experiment *experiment, bl_error *error);

#endif
