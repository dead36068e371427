/* What comes of --feedback, under which users submit their next jobs after the earlier ones end. */
#ifndef BL_APP_MEASURE_FEEDBACK_H
#define BL_APP_MEASURE_FEEDBACK_H

#include "app/measure/subject.h"

/* Adds "feedback": throughput, and how much later than in the log jobs were submitted. `room` holds
 * a number for each measured job. */
void bl_add_feedback(const bl_subject *subject, const bl_schedule *schedule, double *room,
                     cJSON *run);

#endif
