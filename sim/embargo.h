/* Embargoes: times for which jobs stay out of the queue after they become eligible, whatever is
 * free. They stand for users' own holds and for the overhead of launching a job.
 *
 *        outcome's arrival     request's arrival     start
 *              |------ embargo ------|---- queue ----[=======]
 *              |--------------- wait ----------------|
 */
#ifndef BL_SIM_EMBARGO_H
#define BL_SIM_EMBARGO_H

#include "batchlab/time.h"

typedef struct bl_embargo {
    bl_time length;   /* 0 for a job that has none */
    const char *rule; /* the value of the --hold that gave it; otherwise NULL */
} bl_embargo;

#endif
