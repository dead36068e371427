/* --feedback: users submit their next jobs after the earlier ones end. */
#ifndef BL_APP_STUDY_SETUP_FEEDBACK_H
#define BL_APP_STUDY_SETUP_FEEDBACK_H

#include "app/study/experiment.h"
#include "sim/schedule.h"

/* Both do nothing without --feedback. */
bool bl_feedback_init(bl_experiment *experiment, bl_error *error);

/* Adds "feedback": throughput, and how much later than in the log jobs were submitted. `room` holds
 * a number for each measured job. */
void bl_add_feedback(const bl_experiment *experiment, const bl_schedule *schedule, double *room,
                     cJSON *run);

static inline bl_time bl_submitted(const bl_experiment *experiment, const bl_schedule *schedule,
                                   size_t job)
{
    return experiment->options.feedback ? schedule->outcomes[job].arrival
                                        : experiment->jobs[job].submit;
}

#endif
