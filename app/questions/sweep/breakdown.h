/* Mean waits by account and by class of job, from which a study finds its winners and losers. */
#ifndef BL_APP_QUESTIONS_SWEEP_BREAKDOWN_H
#define BL_APP_QUESTIONS_SWEEP_BREAKDOWN_H

#include "app/measure/subject.h"

/* Adds "breakdown": {"class": {NAME: [jobs, mean wait]}, "account": {...}}. */
bool bl_add_breakdown(const bl_subject *subject, const bl_schedule *schedule, cJSON *result,
                      bl_error *error);

#endif
