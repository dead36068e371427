/* A job as a scheduler knows it. Its true run time is not here, nor reachable from here. */
#ifndef BATCHLAB_REQUEST_H
#define BATCHLAB_REQUEST_H

#include <stddef.h>

#include "batchlab/time.h"

/* What a job needs of the machine. Jobs of equal shape fit in the same places. On a pool of
 * processors only `cores` and `kind` are set. */
typedef struct bl_shape {
    int32_t cores, gpus; /* for the whole job */
    int32_t nodes;       /* 0 if any number will do */
    uint32_t kind;       /* stands for all else: its nodes, neighbours and extra resources */
    int64_t memory;      /* bytes for the whole job */
} bl_shape;

/* The engine owns it. It stays in place from the job's arrival until its end or its cancellation
 * has been reported, and only `planned` and `start` ever change. */
typedef struct bl_request {
    size_t size; /* of this struct, which may grow at its end */
    bl_shape shape;
    bl_time planned; /* the run time to plan with: the limit, or a predictor's guess */
    bl_time limit;
    bl_time submit;
    bl_time arrival;               /* when it joined the queue */
    bl_time start;                 /* BL_NEVER while it waits */
    uint64_t order;                /* its place in arrival order */
    uint32_t index;                /* its place in the workload */
    int32_t priority;              /* of its queue; higher goes first */
    uint32_t user, account, queue; /* small, dense numbers; 0 is unknown */
    void *handle;                  /* the engine's own; with it, a copy stands for the original */

    /* Since ABI 2. */
    uint32_t limit_class; /* limits hold all jobs of one class or none; 0 is never held */
} bl_request;

#endif
