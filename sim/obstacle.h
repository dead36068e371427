/* What keeps a job from starting at this instant. */
#ifndef BL_SIM_OBSTACLE_H
#define BL_SIM_OBSTACLE_H

#include "batchlab/plan.h"

typedef enum bl_obstacle {
    BL_NO_OBSTACLE,
    BL_LACKS_CORES,
    BL_LACKS_MEMORY,
    BL_LACKS_GPUS,
    BL_OUTRANKED, /* all that it needs is free, but the policy or an outage keeps it back */
    BL_OBSTACLES,
    /* Why a job was rejected. */
    BL_OVER_LIMITS,
    BL_NEVER_FITS,
    BL_NOT_ADMITTED,
} bl_obstacle;

/* For a waiting job. If several resources are short, GPUs are named before cores, and cores before
 * memory. */
bl_obstacle bl_find_obstacle(bl_plan *plan, const bl_request *job);

/* What completes "rejected for", given a rejected job's obstacle. */
const char *bl_rejection_cause(bl_obstacle obstacle);

#endif
