/* What became of the time of a job's attempts: work that counts, checkpoints, or nothing. */
#ifndef BL_APP_MEASURE_ATTEMPTS_H
#define BL_APP_MEASURE_ATTEMPTS_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* Times are milliseconds on the machine. A slowed job is taken to have kept one speed throughout
 * the attempt. */
typedef struct bl_attempt {
    double time;
    /* Since its last checkpoint, or since its start if it wrote none. A job that is not queued
     * again loses the work of its earlier attempts too. */
    double lost;
    double overhead; /* reading a checkpoint and writing others, as far as that was not lost */
    int64_t checkpoints;
} bl_attempt;

/* `last` is the number of the attempt's last stint. */
bl_attempt bl_attempt_ending(const bl_setup *setup, const bl_schedule *schedule, size_t last);

/* What failures or preemption threw away. */
typedef struct bl_loss {
    double jobs, core_hours;
    double node_hours; /* a job that shares a node counts for its part of it; NAN on a pool */
} bl_loss;

/* Adds that of the attempt that ended with stint number `last`. */
void bl_add_loss(bl_loss *loss, const bl_setup *setup, const bl_schedule *schedule, size_t last);

bl_loss bl_crash_loss(const bl_setup *setup, const bl_schedule *schedule, const bl_crash *crash);

#endif
