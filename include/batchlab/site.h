/* What a policy may know of the site it schedules for: resources, queues and accounts, and the
 * limits on what may run at once. Policies that imitate a production scheduler need these; most
 * others do not. */
#ifndef BATCHLAB_SITE_H
#define BATCHLAB_SITE_H

#include "batchlab/error.h"
#include "batchlab/request.h"

/* Resources are numbered. These three come first, and the machine's extras, such as licences,
 * follow them. */
enum {
    BL_CORES,
    BL_MEMORY, /* in bytes */
    BL_GPUS,
    BL_FIRST_EXTRA
};

/* In place of a queue's number: all queues together. */
#define BL_ANY_QUEUE UINT32_MAX

/* In place of a resource's number: each job counts as one. */
#define BL_JOB_COUNT UINT32_MAX

/* Which jobs are counted together. */
typedef enum bl_per {
    BL_PER_USER, /* jobs of unknown users count as one user's; so too for accounts and queues */
    BL_PER_ACCOUNT,
    BL_PER_QUEUE,
    BL_PER_ARRAY,       /* a job that is no task of an array is not limited */
    BL_PER_ASSOCIATION, /* all jobs at or below one association */
} bl_per;

/* A cap on what some jobs may hold of one resource at once. A waiting job that would take the total
 * past it is "held": it cannot start, reserves nothing, and blocks no other job. */
typedef struct bl_limit {
    size_t size; /* set it to sizeof(bl_limit), which may grow */
    bl_per per;
    uint32_t association; /* only with BL_PER_ASSOCIATION */
    uint32_t queue;       /* only this queue's jobs count and are held; or BL_ANY_QUEUE */
    uint32_t resource;    /* or BL_JOB_COUNT */
    int64_t most;
    /* A job that is over the limit all by itself is rejected, unless this lets it run alone. */
    bool spares_lone_job;
    const char *name; /* for `explain` and for messages; it must outlast the run's result */
} bl_limit;

#endif
