/* What a run decided and what came of it. */
#ifndef BL_SIM_SCHEDULE_H
#define BL_SIM_SCHEDULE_H

#include "sim/base/memory.h"
#include "sim/base/time.h"

typedef enum bl_fate {
    BL_UNDECIDED,
    BL_FINISHED,
    BL_TIMED_OUT, /* stopped at its limit */
    BL_REJECTED,  /* it could never run, so it has no start or end */
} bl_fate;

typedef struct bl_outcome {
    bl_time arrival, start, end;
    bl_fate fate;
} bl_outcome;

/* All zeros is an empty one. The arrays follow the order of the run's jobs. */
typedef struct bl_schedule {
    bl_outcome *outcomes;
    size_t count;
    size_t longest_queue;
    uint64_t disturbances; /* see bl_view_disturbances */
    bl_time *promises;     /* each job's earliest promised start, or BL_NEVER; only if checked */
} bl_schedule;

static inline bool bl_outcome_ran(const bl_outcome *outcome)
{
    return outcome->fate != BL_REJECTED;
}

void bl_schedule_free(bl_schedule *schedule);

#endif
