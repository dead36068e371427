/* What competes with one job for the nodes that it may use: other jobs, and outages. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_RIVALS_H
#define BL_APP_QUESTIONS_EXPLAIN_RIVALS_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* The job, and the run that it is in. A resource is named by the obstacle of lacking it. */
typedef struct bl_subject {
    bl_setup setup;
    uint32_t job;
} bl_subject;

/* Whether some node is open to both jobs. */
bool bl_is_rival(const bl_subject *subject, uint32_t other);

/* Whether an outage, or a reservation for others, takes any of its nodes within [start, end). */
bool bl_meets_outage(const bl_subject *subject, bl_time start, bl_time end);

/* How much of the resource a stint keeps from it. */
double bl_amount_held(const bl_subject *subject, const bl_schedule *schedule, bl_stint stint,
                      bl_obstacle resource);

/* How much of the resource its nodes have beyond what it needs. */
double bl_amount_spare(const bl_subject *subject, bl_obstacle resource);

#endif
