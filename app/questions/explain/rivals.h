/* What competes with one job for the nodes that it may use: other jobs, and outages. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_RIVALS_H
#define BL_APP_QUESTIONS_EXPLAIN_RIVALS_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* The job that is being explained, and the run that it is in. */
typedef struct bl_followed {
    bl_setup setup;
    uint32_t job;
} bl_followed;

/* Whether some node is open to both jobs, or both need one machine-wide resource. */
bool bl_is_rival(const bl_followed *subject, uint32_t other);

/* Whether an outage, or a reservation for others, takes any of its nodes within [start, end). */
bool bl_meets_outage(const bl_followed *subject, bl_time start, bl_time end);

/* How much of the resource a stint keeps from it. */
double bl_amount_held(const bl_followed *subject, const bl_schedule *schedule, bl_stint stint,
                      uint32_t resource);

/* How much of the resource is open to it beyond what it needs. */
double bl_amount_spare(const bl_followed *subject, uint32_t resource);

#endif
