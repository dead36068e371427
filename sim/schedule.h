/* What a run decided and what came of it.
 *
 * The record of use is the stint: one unbroken time of a job on the machine. Nearly every job has
 * exactly one, so a job's last stint is not stored but made up from its outcome and its request.
 * Only the stints before it are stored. A job that was preempted and then suspended has three:
 *
 *     arrival      stint: PREEMPTED         stint: SUSPENDED     stint: FINISHED
 *        |.........[======]................[=========]..........[=======]
 *                    lost                  ^start      paused   ^resumed ^end
 *
 * Its outcome's `start` and `end` are those of its last attempt, as sacct would give them. A job
 * that is stopped while its nodes boot leaves an empty stint. */
#ifndef BL_SIM_SCHEDULE_H
#define BL_SIM_SCHEDULE_H

#include "batchlab/policy.h"
#include "sim/embargo.h"
#include "sim/limits.h"
#include "sim/obstacle.h"

/* What ended a stint, or a job. */
typedef enum bl_fate {
    BL_UNDECIDED,
    BL_FINISHED,
    BL_TIMED_OUT, /* stopped at its limit */
    BL_REJECTED,  /* it could never run, so it has no start or end */
    BL_FAILED,    /* its node failed; unless this is its last stint, it was queued again */
    BL_PREEMPTED, /* it lost its unsaved work; unless this is its last stint, it was queued again */
    BL_SUSPENDED, /* it kept its work, and went on later */
    /* Its owner withdrew it, at `end`. If it was waiting then, `start` is `end` and its last stint
     * is empty. Only a job with BL_JOB_NEVER_RAN is also cancelled while it runs. */
    BL_CANCELLED,
} bl_fate;

typedef struct bl_outcome {
    bl_time arrival;    /* when it first joined the queue, or its embargo began */
    bl_time start, end; /* of its last attempt */
    bl_fate fate;
    bl_obstacle obstacle; /* what it met on arrival, or why it was rejected */
} bl_outcome;

/* Where a stint was: some of a schedule's parcels, and how many nodes they have. */
typedef struct bl_placed {
    uint32_t first, count;
    int32_t nodes;
} bl_placed;

typedef struct bl_stint {
    uint32_t job;
    bl_fate fate;
    bl_time start, end;
    bl_time boot;        /* for so long before its start it held its nodes, as some were not up */
    bl_resources amount; /* on all its nodes together */
    bl_extra_list extras;
    bl_name queue;
    double work;      /* the milliseconds that what it did would have taken alone */
    double from;      /* how far into its job's course (checkpoints.h) it began */
    bl_placed placed; /* nowhere on a pool */
    size_t previous;  /* the number of the job's stint before this one; 0 if there is none */
} bl_stint;

/* What interruptions did to one job. */
typedef struct bl_setback {
    bl_time lost;       /* on the machine, in attempts before its last */
    bl_time head_start; /* of its last attempt; see checkpoints.h */
    int64_t failures;
    bl_time paused, resumed; /* in its last attempt: for how long, and when it last went on */
    double kept;             /* the work that it had done by then */
    size_t previous;         /* as in its last stint */
    bool was_killed;         /* the policy ended it before its time */
} bl_setback;

/* A failure of one node, or an outage that took the jobs in its way down. */
typedef struct bl_crash {
    bl_time time;
    int32_t first_node, node_count;
    size_t first_casualty, casualty_count;
} bl_crash;

/* Until when a stint was planned as it started. */
typedef struct bl_planned_stint {
    bl_time start, end;
    uint32_t job;
} bl_planned_stint;

/* All zeros is an empty one. The arrays follow the order of the run's jobs. */
typedef struct bl_schedule {
    const bl_job *jobs;          /* borrowed, like the next two */
    const bl_demands *demands;   /* may be NULL */
    const bl_embargo *embargoes; /* may be NULL */
    bl_outcome *outcomes;
    size_t count;
    bl_placed *placements; /* of last stints; only on a cluster */
    bl_parcels parcels;
    BL_VEC(bl_stint) interrupted; /* all stints but jobs' last ones, in order of their ends */
    bl_setback *setbacks;         /* NULL if no job was interrupted */
    double *work;                 /* see bl_schedule_work; only with interference */
    bool *opted_out;              /* by its user's choice during the run; NULL if users make none */
    bool *users_out;              /* their latest choices, by the log's user names; likewise */
    bl_name *queues;              /* of last stints; NULL if each ran in its job's own */
    bl_time *boots;               /* of last stints; only with power saving */
    bl_switchings switchings;
    bl_name *refusals; /* in `reasons`: why the policy rejected each; NULL if it rejected none */
    bl_names reasons;
    bool has_free_layouts, ignores_node_counts; /* see bl_view_choose_nodes */
    bool oversubscribes;                        /* see bl_view_oversubscribe */
    bool has_cut_lag;    /* a job was stopped while it was over; see bl_view_set_end_lag */
    size_t ended_by_cap; /* jobs that were interrupted, and that the power cap never let go on */
    bl_time storage_saturated; /* for how long jobs wanted more bandwidth than there is */
    BL_VEC(bl_crash) crashes;
    BL_VEC(size_t) casualties; /* the numbers of the stints that crashes ended */
    bl_guarantee guarantee;    /* the policy's */
    bl_limits limits;          /* all that were in force: the setup's, and then the policy's own */
    size_t longest_queue, peak_jobs;
    int64_t peak_cores;
    uint64_t disturbances; /* see bl_view_disturbances */
    bl_time *promises;     /* each job's earliest promised start, or BL_NEVER; only if checked */
    BL_VEC(bl_planned_stint) planned_stints; /* by start; only if checked, under a power cap */
    bool has_underrated; /* a job's nodes would have drawn more than was reserved for it */
} bl_schedule;

/* The job's node count as the run took it; 0 if any number would do. */
static inline int32_t bl_named_nodes(const bl_schedule *schedule, const bl_job *job)
{
    return schedule->ignores_node_counts && !(job->flags & BL_JOB_NAMED_NODES) ? 0 : job->nodes;
}

static inline bool bl_schedule_opted_out(const bl_schedule *schedule, size_t job)
{
    return schedule->opted_out && schedule->opted_out[job];
}

/* Whether the job has a wait and a run time to be measured. */
static inline bool bl_outcome_ran(const bl_outcome *outcome)
{
    return outcome->fate != BL_REJECTED && outcome->fate != BL_CANCELLED;
}

/* When the job first joined the queue, or was cancelled before it could. */
static inline bl_time bl_schedule_queued(const bl_schedule *schedule, size_t job)
{
    const bl_outcome *outcome = &schedule->outcomes[job];
    return schedule->embargoes && outcome->fate != BL_REJECTED
               ? BL_MIN(outcome->arrival + schedule->embargoes[job].length, outcome->start)
               : outcome->arrival;
}

/* How long the job's last attempt was on the machine. */
static inline bl_time bl_schedule_elapsed(const bl_schedule *schedule, size_t job)
{
    const bl_outcome *outcome = &schedule->outcomes[job];
    return outcome->end - outcome->start -
           (schedule->setbacks ? schedule->setbacks[job].paused : 0);
}

/* How long that attempt would have taken alone. */
static inline double bl_schedule_work(const bl_schedule *schedule, size_t job)
{
    return schedule->work ? schedule->work[job] : (double)bl_schedule_elapsed(schedule, job);
}

static inline bl_time bl_schedule_head_start(const bl_schedule *schedule, size_t job)
{
    return schedule->setbacks ? schedule->setbacks[job].head_start : 0;
}

/* How far into its course the job got in the end. */
static inline double bl_schedule_progress(const bl_schedule *schedule, size_t job)
{
    return (double)bl_schedule_head_start(schedule, job) + bl_schedule_work(schedule, job);
}

/* From its arrival to its last attempt, less the time that checkpoints saved it. So work that was
 * lost counts as waiting, and work that was kept does not. */
static inline bl_time bl_schedule_wait(const bl_schedule *schedule, size_t job)
{
    const bl_outcome *outcome = &schedule->outcomes[job];
    return outcome->start - outcome->arrival - bl_schedule_head_start(schedule, job);
}

/* Stint i is job i's last, which is empty if it never started. The interrupted ones follow. */
static inline size_t bl_schedule_stint_count(const bl_schedule *schedule)
{
    return schedule->count + schedule->interrupted.count;
}

static inline bl_stint bl_schedule_stint(const bl_schedule *schedule, size_t i)
{
    if (i >= schedule->count)
        return schedule->interrupted.items[i - schedule->count];
    const bl_job *job = &schedule->jobs[i];
    const bl_outcome *outcome = &schedule->outcomes[i];
    const bl_setback *setback = schedule->setbacks ? &schedule->setbacks[i] : NULL;
    return (bl_stint){
        .job = (uint32_t)i,
        .fate = outcome->fate,
        .start = setback && setback->resumed ? setback->resumed : outcome->start,
        .end = outcome->end,
        .boot = schedule->boots ? schedule->boots[i] : 0,
        .amount = bl_job_resources(job),
        .extras = bl_demands_of(schedule->demands, job),
        .queue = schedule->queues ? schedule->queues[i] : job->queue,
        .work = bl_schedule_work(schedule, i) - (setback ? setback->kept : 0),
        .from = setback ? (double)setback->head_start + setback->kept : 0,
        .placed = schedule->placements ? schedule->placements[i] : (bl_placed){0},
        .previous = setback ? setback->previous : 0,
    };
}

/* They stay the schedule's. */
static inline bl_parcels bl_schedule_parcels(const bl_schedule *schedule, bl_placed placed)
{
    return placed.count ? (bl_parcels){schedule->parcels.items + placed.first, placed.count, 0}
                        : (bl_parcels){0};
}

/* What the stint held of any of the machine's resources, on all its nodes together. */
static inline int64_t bl_stint_amount(const bl_machine *machine, const bl_stint *stint,
                                      uint32_t resource)
{
    if (resource < BL_FIRST_EXTRA)
        return bl_resources_get(&stint->amount, resource);
    bool on_nodes = machine->extras.items[resource - BL_FIRST_EXTRA].type->scope == BL_ON_NODES;
    return (int64_t)bl_extra_list_get(stint->extras, resource) *
           (on_nodes ? stint->placed.nodes : 1);
}

/* What completes "rejected for", for a job that was. It lasts as long as the schedule. */
const char *bl_schedule_rejection(const bl_schedule *schedule, size_t job);

void bl_schedule_free(bl_schedule *schedule);

#endif
