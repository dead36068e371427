/* What a method of resampling implements. The methods are listed in resample.c. */
#ifndef BL_WORKLOADS_TRANSFORMS_RESAMPLER_H
#define BL_WORKLOADS_TRANSFORMS_RESAMPLER_H

#include "batchlab/component.h"
#include "sim/workload.h"

/* Jobs of a log, in arrival order. */
typedef struct bl_job_sample {
    const bl_job *jobs;
    size_t count;
    const bl_job_names *names;
    bl_jobs drawn; /* empty unless `jobs` are new ones; the caller frees it, even on failure */
} bl_job_sample;

typedef struct bl_resampler {
    bl_component component;
    bool copies_jobs; /* they may be moved or repeated, and have no recorded wait */

    /* Replaces a sample by another, and neither is empty. NULL leaves it as it is. */
    bool (*apply)(const void *config, bl_job_sample *sample, uint64_t seed, bl_error *error);
} bl_resampler;

#endif
