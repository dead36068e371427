/* The plan for power: how much of a cap's headroom is free from now on, as far as the scheduler
 * has been told of the cap.
 *
 * A cap that is announced is entered at the outset. One that also repeats has no end, so it is
 * entered as far as each question needs, and counts as at its lowest beyond that. One that is not
 * announced is entered a change at a time, and the last that is known counts as lasting. */
#ifndef BL_SIM_PLAN_HEADROOM_H
#define BL_SIM_PLAN_HEADROOM_H

#include "sim/plan/plan_type.h"
#include "sim/plan/profile.h"
#include "sim/power/power_cap.h"

typedef struct bl_headroom {
    const bl_power_cap *cap;
    bl_plan *base; /* for its present, and to say that memory has run out */
    bl_profile free;
    bl_time entered;     /* the first change that is not in the profile yet */
    int32_t beyond;      /* the headroom that the profile has from then on */
    bl_time taken_until; /* nothing has been taken from then on */
} bl_headroom;

/* It borrows both. The caller frees `free`, even if this fails. */
bool bl_headroom_init(bl_headroom *headroom, const bl_power_cap *cap, bl_plan *base,
                      bl_error *error);

/* Enters the changes of a cap that is not announced, as far as the scheduler knows them by now. */
void bl_headroom_learn(bl_headroom *headroom);

/* As bl_profile_add and bl_profile_earliest. An amount of 0 always fits. */
void bl_headroom_add(bl_headroom *headroom, bl_time start, bl_time end, int32_t amount);
bl_time bl_headroom_earliest(bl_headroom *headroom, int32_t amount, bl_time duration, bl_time from,
                             bl_time latest);

/* What is free at a time that is not in the past, and until when at least it stays so. */
int32_t bl_headroom_at(bl_headroom *headroom, bl_time time, bl_time *until);

#endif
