/* The interface of charging models. */
#ifndef BL_SIM_CHARGING_H
#define BL_SIM_CHARGING_H

#include "sim/base/component.h"
#include "sim/machine.h"
#include "sim/workload.h"

typedef struct bl_charging_model {
    bl_component component;
    const char *unit;
    double (*price)(const void *config, const bl_job *job, const bl_queue *queue, bl_time elapsed);
} bl_charging_model;

#endif
