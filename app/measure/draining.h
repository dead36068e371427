/* What emptying the machine for its outages costs. */
#ifndef BL_APP_MEASURE_DRAINING_H
#define BL_APP_MEASURE_DRAINING_H

#include "app/measure/subject.h"

/* Adds "draining" if any outage takes the whole machine. */
bool bl_add_draining(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                     bl_error *error);

#endif
