/* The machine that jobs run on, and its queues. */
#ifndef BL_SIM_MACHINE_H
#define BL_SIM_MACHINE_H

#include "sim/base/time.h"

typedef struct bl_queue {
    int32_t priority; /* higher goes first */
    double charge_rate;
} bl_queue;

typedef struct bl_machine {
    int32_t cores;
} bl_machine;

#endif
