/* How well a run used the machine, and what held jobs up. */
#ifndef BL_APP_MEASURE_RESOURCES_H
#define BL_APP_MEASURE_RESOURCES_H

#include "app/measure/subject.h"

/* Adds "makespan", "utilization", "energy", "held_up_by" and, if the machine has GPUs,
 * "stranded_gpus". */
bool bl_add_resource_figures(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                             bl_error *error);

#endif
