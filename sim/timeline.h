/* A schedule's starts and ends in order of time. */
#ifndef BL_SIM_TIMELINE_H
#define BL_SIM_TIMELINE_H

#include "sim/schedule.h"

typedef struct bl_change {
    bl_time time;
    uint32_t stint; /* for bl_schedule_stint */
    bool starts;
} bl_change;

/* At one instant ends come first, and each kind is in the order of the stints. */
typedef BL_VEC(bl_change) bl_timeline;

/* The caller frees `items`, even if this fails. */
bool bl_timeline_init(bl_timeline *timeline, const bl_schedule *schedule, bl_error *error);

#endif
