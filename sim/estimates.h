/* Interfaces of models that guess run times: users' requests and the scheduler's predictions. */
#ifndef BL_SIM_ESTIMATES_H
#define BL_SIM_ESTIMATES_H

#include "base/catalog.h"
#include "batchlab/request.h"
#include "sim/workload.h"

typedef struct bl_estimate_model {
    bl_component component;
    /* Replaces each job's limit, leaving it positive. NULL keeps the log's. */
    bool (*apply)(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error);
} bl_estimate_model;

/* A predictor learns from each user's finished jobs, and sees no more than a policy does. */
typedef struct bl_predictor {
    bl_component component;
    size_t memory_size; /* of what it keeps for one user, which starts as zeros */
    /* Asked once, on arrival; the answer is capped at the limit. NULL plans with the limit. */
    bl_time (*predict)(const void *config, const void *memory, const bl_request *job);
    void (*learn)(const void *config, void *memory, const bl_request *job, bl_time runtime);
} bl_predictor;

#endif
