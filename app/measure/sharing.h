/* What sharing nodes gained, and what it cost whom. docs/coscheduling.md defines the figures. */
#ifndef BL_APP_MEASURE_SHARING_H
#define BL_APP_MEASURE_SHARING_H

#include "app/measure/subject.h"

/* Adds "sharing", if the run is on nodes and its scenario is about sharing them. */
bool bl_add_sharing_figures(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                            bl_error *error);

#endif
