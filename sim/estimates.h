/* The interface of models of users' requested run times. batchlab/predictor.h has the scheduler's.
 */
#ifndef BL_SIM_ESTIMATES_H
#define BL_SIM_ESTIMATES_H

#include "base/catalog.h"
#include "batchlab/predictor.h"
#include "sim/workload.h"

typedef struct bl_estimate_model {
    bl_component component;
    /* Replaces each job's limit, leaving it positive. NULL keeps the log's. */
    bool (*apply)(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error);
} bl_estimate_model;

#endif
