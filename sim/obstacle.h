/* Why a job is not running: what keeps it waiting, or why it was rejected. */
#ifndef BL_SIM_OBSTACLE_H
#define BL_SIM_OBSTACLE_H

#include "sim/resource.h"

typedef enum bl_obstacle {
    BL_NO_OBSTACLE,

    /* Why a job was rejected. */
    BL_OVER_QUEUE_LIMITS,
    BL_OVER_LIMIT, /* of bl_setup's `limits`, all by itself */
    BL_NEVER_FITS,
    BL_OVER_POWER_CAP,
    BL_MISSES_POWER, /* the cap had room for it once, but will not again for long enough */
    BL_REFUSED,      /* by the policy, for a reason that the schedule keeps */
    BL_NOT_ADMITTED,

    BL_EMBARGOED, /* only in the engine, until the job's embargo is over */

    /* Why a job waits. */
    BL_OUTRANKED,   /* all that it needs is free, but the policy or an outage keeps it back */
    BL_LIMITED,     /* a limit holds it */
    BL_SHIFTED,     /* the policy keeps it for cheaper or cleaner hours */
    BL_LACKS_POWER, /* all else that it needs is free, but the cap leaves it too little */
    BL_LACKS,       /* too little is free of resource r: the value is BL_LACKS + r */
    BL_LACKS_CORES = BL_LACKS + BL_CORES,
    BL_LACKS_MEMORY = BL_LACKS + BL_MEMORY,
    BL_LACKS_GPUS = BL_LACKS + BL_GPUS,
} bl_obstacle;

/* What completes "rejected for", given a rejected job's obstacle. */
const char *bl_rejection_cause(bl_obstacle obstacle);

#endif
