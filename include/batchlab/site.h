/* What a policy may know of the site it schedules for: resources, queues and accounts, and the
 * limits on what may run at once. Policies that imitate a production scheduler need these; most
 * others do not.
 *
 * The rules at the top of batchlab/policy.h hold here too. All that these functions return is the
 * engine's, and lasts unchanged for the run. Structs may grow at their end, so reach each one only
 * through the pointer that is returned for it. A number that is out of range is misuse. */
#ifndef BATCHLAB_SITE_H
#define BATCHLAB_SITE_H

#include "batchlab/policy.h"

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

/* The machine's nodes; 0 for a pool of processors. */
BL_API int32_t bl_view_nodes(const bl_view *view);

/* A resource's name, such as "gpus" or "licenses.matlab"; NULL past the last one. */
BL_API const char *bl_view_resource(const bl_view *view, uint32_t resource);

/* How much of a resource the nodes of a queue have, or with BL_ANY_QUEUE the whole machine. */
BL_API double bl_view_capacity(bl_view *view, uint32_t queue, uint32_t resource);

/* How much of a resource a job asks for, even if the machine is a pool and ignores it. Passing a
 * job that has gone is misuse. */
BL_API int64_t bl_view_amount(bl_view *view, const bl_request *job, uint32_t resource);

typedef struct bl_queue_facts {
    const char *name;
    double job_factor;         /* its weight in a job's priority */
    double largest_job_factor; /* among all the queues that the machine describes; 0 if none */
    bool preemptible;          /* its jobs may be stopped for those of a higher priority */
} bl_queue_facts;

/* `queue` is a request's. */
BL_API const bl_queue_facts *bl_view_queue(bl_view *view, uint32_t queue);

/* The most that may run at once; 0 is no limit. */
typedef struct bl_caps {
    int64_t jobs, cores, gpus;
} bl_caps;

/* Shares that say "as my parent". */
#define BL_SHARES_OF_PARENT (-1.0)

/* An account, or one user within one account. */
typedef struct bl_association {
    uint32_t parent; /* an earlier one; the root, at 0, is its own */
    bool is_user;
    double shares;
    bl_caps limits; /* on it and all below it together; enforcing them is up to the policy */
} bl_association;

/* A job that ran before the replay begins. */
typedef struct bl_past_use {
    uint32_t association;
    double billing; /* what a second of it counts for */
    bl_time start, end;
} bl_past_use;

/* Both count from 0 and return NULL past the last one. There may be none unless the policy has the
 * trait BL_USES_ACCOUNTS. */
BL_API const bl_association *bl_view_association(const bl_view *view, uint32_t number);
BL_API const bl_past_use *bl_view_past_use(const bl_view *view, size_t number);

/* A job's association, which is a user, and what a second of its running counts for; both 0 if
 * there are no associations. Passing a job that has gone is misuse. */
BL_API uint32_t bl_view_association_of(bl_view *view, const bl_request *job);
BL_API double bl_view_billing(bl_view *view, const bl_request *job);

/* Which jobs are counted together. */
typedef enum bl_per {
    BL_PER_USER, /* jobs of unknown users count as one user's; so too for accounts and queues */
    BL_PER_ACCOUNT,
    BL_PER_QUEUE,
    BL_PER_ARRAY,       /* a job that is no task of an array is not limited */
    BL_PER_ASSOCIATION, /* all jobs at or below one association */
    BL_PER_THROTTLE,    /* each array that its user limited to `most` tasks at once */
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
    const char *name; /* for `explain` and for messages; it is copied */
    uint32_t user;    /* only this user's jobs count and are held; 0 for everyone's */
    /* If it is dated, only the jobs that the log shows submitted in [from, until) count and are
     * held. That is on the log's own clock, which no change of the load moves. */
    bool is_dated;
    bl_time from, until;
    bool spares_unnamed; /* it does not cover jobs whose user, or account, is unknown */
} bl_limit;

/* Puts a copy of the limit in force, beside those that the user gave. It is misuse anywhere but in
 * `create`, and for an extra resource that belongs to nodes. */
BL_API void bl_view_add_limit(bl_view *view, const bl_limit *limit);

#endif
