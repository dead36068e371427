/* What comes of --feedback, under which users submit their next jobs after the earlier ones end. */
#ifndef BL_APP_MEASURE_FEEDBACK_H
#define BL_APP_MEASURE_FEEDBACK_H

#include "app/prepare/experiment.h"
#include "sim/schedule.h"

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
