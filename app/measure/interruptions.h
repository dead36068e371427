/* What node failures and preemption cost a whole run, warm-up and cool-down included. */
#ifndef BL_APP_MEASURE_INTERRUPTIONS_H
#define BL_APP_MEASURE_INTERRUPTIONS_H

#include "app/measure/subject.h"

/* Adds "failures" if nodes could fail, and "preemption" if a job was preempted. */
bool bl_add_interruptions(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                          bl_error *error);

#endif
