/* What a run decided and what came of it. */
#ifndef BL_SIM_SCHEDULE_H
#define BL_SIM_SCHEDULE_H

#include "batchlab/policy.h"
#include "sim/machine.h"
#include "sim/obstacle.h"

typedef enum bl_fate {
    BL_UNDECIDED,
    BL_FINISHED,
    BL_TIMED_OUT, /* stopped at its limit */
    BL_REJECTED,  /* it could never run, so it has no start or end */
    BL_FAILED,    /* its node failed; unless this is its last stint, it was queued again */
    BL_PREEMPTED,
} bl_fate;

typedef struct bl_outcome {
    bl_time arrival;    /* when it first joined the queue */
    bl_time start, end; /* of its last stint */
    bl_fate fate;
    bl_obstacle obstacle; /* what it met on arrival, or why it was rejected */
} bl_outcome;

/* Some of a schedule's shares. */
typedef struct bl_span {
    uint32_t first, count;
} bl_span;

/* One stretch of a job on the machine. */
typedef struct bl_stint {
    uint32_t job;
    bl_fate fate;
    bl_time start, end;
    bl_span shares; /* none on a pool */
} bl_stint;

/* What interruptions cost one job. */
typedef struct bl_setback {
    bl_time lost;
    int64_t failures;
} bl_setback;

/* All zeros is an empty one. The arrays follow the order of the run's jobs. */
typedef struct bl_schedule {
    bl_outcome *outcomes;
    size_t count;
    bl_span *placements; /* only on a cluster */
    bl_shares shares;
    BL_VEC(bl_stint) interrupted;
    bl_setback *setbacks; /* NULL if no job was interrupted */
    double *
        work; /* milliseconds of solo time that each job's last stint did; only with interference */
    size_t node_failures;
    bl_guarantee guarantee; /* the policy's */
    size_t longest_queue, peak_jobs;
    int64_t peak_cores;
    uint64_t disturbances; /* see bl_view_disturbances */
    bl_time *promises;     /* each job's earliest promised start, or BL_NEVER; only if checked */
} bl_schedule;

static inline bool bl_outcome_ran(const bl_outcome *outcome)
{
    return outcome->fate != BL_REJECTED;
}

/* Stint i is job i's last, which is empty if the job was rejected. The interrupted ones follow. */
static inline size_t bl_schedule_stint_count(const bl_schedule *schedule)
{
    return schedule->count + schedule->interrupted.count;
}

static inline bl_stint bl_schedule_stint(const bl_schedule *schedule, size_t i)
{
    if (i >= schedule->count)
        return schedule->interrupted.items[i - schedule->count];
    const bl_outcome *outcome = &schedule->outcomes[i];
    return (bl_stint){(uint32_t)i, outcome->fate, outcome->start, outcome->end,
                      schedule->placements ? schedule->placements[i] : (bl_span){0}};
}

/* How long the job's last stint would have taken alone. */
static inline double bl_schedule_work(const bl_schedule *schedule, size_t job)
{
    return schedule->work ? schedule->work[job]
                          : (double)(schedule->outcomes[job].end - schedule->outcomes[job].start);
}

void bl_schedule_free(bl_schedule *schedule);

#endif
