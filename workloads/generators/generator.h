/* A model of a workload. To add one, define its descriptor and list it in catalog.c. */
#ifndef BL_WORKLOADS_GENERATORS_GENERATOR_H
#define BL_WORKLOADS_GENERATORS_GENERATOR_H

#include "base/catalog.h"
#include "sim/workload.h"

typedef struct bl_generator {
    bl_component component;
    const char *basis; /* completes "the jobs are drawn from ..." */

    /* Sets the machine's size and adds jobs, in any order. bl_workload_generate sorts and numbers
     * them, and frees the workload on failure. */
    bool (*generate)(bl_workload *workload, const void *config, uint64_t seed, bl_error *error);
} bl_generator;

extern const bl_generator bl_blue_generator, bl_lublin_generator, bl_mixed_generator,
    bl_poisson_generator;

/* Adds a job that is eligible once submitted and has no measured usage. Fails only if memory runs
 * out. */
bool bl_generator_add(bl_workload *workload, bl_job job, const char *queue, bl_error *error);

#endif
