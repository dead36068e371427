/* What the scheduler believes about which jobs hurt each other, under BL_PAIRED. It need not be
 * what the model of interference does to them. */
#ifndef BL_SIM_PROFILES_H
#define BL_SIM_PROFILES_H

#include "sim/interference.h"

/* How much of one application a job had beside it. */
typedef struct bl_exposure {
    uint32_t app;
    double amount; /* the fraction of its nodes' cores which that held, on average */
} bl_exposure;

/* All that a site could record of a job that has ended. It does not say which neighbour, or
 * whether any, was the cause of the slowdown. */
typedef struct bl_sighting {
    uint32_t app;
    uint64_t stream; /* the job's, for random numbers */
    double slowdown;
    const bl_exposure *exposures;
    size_t count;
} bl_sighting;

typedef struct bl_profiles {
    const void *model;
    bl_assess *assess;
    /* NULL if it learns nothing. Otherwise the model is one block of `size` bytes, and each run
     * teaches a copy of its own. */
    void (*learn)(void *model, const bl_sighting *sighting);
    size_t size;
} bl_profiles;

#endif
