/* What a log says that its jobs asked for, as against what they were given. The jobs themselves
 * keep what they were given. Only a replay on a machine of the log's own scheduler turns to the
 * asks, since it takes that scheduler's rules and defaults to make a request of one. */
#ifndef BL_SIM_ASKS_H
#define BL_SIM_ASKS_H

#include "sim/wishes.h"

typedef enum bl_ask_flag {
    /* The log has the command that submitted it, and nothing suggests that its time of eligibility
     * says more than that command does. */
    BL_ASK_EXPLAINS_DELAY = 1 << 0,
    BL_ASK_EXCLUSIVE = 1 << 1,
    BL_ASK_NO_LIMIT = 1 << 2,    /* of its own, so that its queue's applies */
    BL_ASK_QUEUE_LIMIT = 1 << 3, /* it left its limit to its queue */
    BL_ASK_LISTS_ALL = 1 << 4,   /* its totals are from a list that would show GPUs too */

    /* How this attempt ended, if the scheduler may have queued the job again. */
    BL_ASK_PREEMPTED = 1 << 5,
    BL_ASK_NODE_FAILED = 1 << 6,
    BL_ASK_REQUEUED = 1 << 7, /* by a person, or by the job itself */
} bl_ask_flag;

/* 0 stands for "not known" in every field. The struct has no padding, as it is compared by bytes.
 */
typedef struct bl_ask {
    /* As the scheduler recorded them: totals, on the fewest nodes that would do. */
    int64_t memory;
    int32_t cores, nodes, gpus;

    /* The rest is mostly from the command, which a script or the site may have added to. */
    uint32_t flags;   /* bl_ask_flag */
    bl_wishes wishes; /* not yet checked against the totals */
    int64_t memory_per_gpu;
    bl_time limit;
    bl_time delay; /* from its submission to the earliest start that it wants */
    int32_t tasks, gpus_per_task, cores_per_gpu;
    bl_name features, needs, qos; /* in the jobs' names; for a log that has no such column */

    /* In the wishes' texts: its dependencies in Slurm's words, and the options that bear on
     * scheduling but are not modelled, each followed by a blank. */
    bl_name dependency, ignored;

    /* Also there: the type of the GPUs that it was given. It is for its bill, and no request. */
    bl_name billed_gpu_type;
    uint32_t unused;
} bl_ask;

/* All zeros is an empty one. */
typedef struct bl_asks {
    bl_names distinct;      /* the bytes of each */
    BL_VEC(bl_name) by_job; /* by the job's id; it may stop short of the last */
} bl_asks;

/* Gives the ask of the job with this id. Ids must come in rising order. */
bool bl_asks_set(bl_asks *asks, bl_name id, const bl_ask *ask, bl_error *error);

/* All zeros if the job has none. */
bl_ask bl_asks_get(const bl_asks *asks, bl_name id);
void bl_asks_free(bl_asks *asks);

#endif
