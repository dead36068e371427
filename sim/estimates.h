/* The interface of models of users' requested run times. batchlab/predictor.h has the scheduler's.
 */
#ifndef BL_SIM_ESTIMATES_H
#define BL_SIM_ESTIMATES_H

#include "base/catalog.h"
#include "batchlab/predictor.h"
#include "sim/workload.h"

#define BL_TOP_CONFIDENCE 5

/* How sure a job's user says that its request is right. */
typedef struct bl_confidence {
    bool is_stated;
    uint8_t level; /* from 0 to the top */
} bl_confidence;

typedef struct bl_estimate_model {
    bl_component component;
    /* Replaces each job's limit, leaving it positive. NULL keeps the log's. */
    bool (*apply)(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error);
    /* Optional: the same, and it fills `stated` by the jobs' `origin`. */
    bool (*ask)(const void *config, bl_jobs *jobs, uint64_t seed, bl_confidence *stated,
                bl_error *error);
} bl_estimate_model;

#endif
