/* Waiting jobs in groups, narrowest first. The jobs of a group differ at most in their planned time
 * and their memory, and a limit holds all of them or none. */
#ifndef BL_POLICIES_BACKFILL_JOB_GROUPS_H
#define BL_POLICIES_BACKFILL_JOB_GROUPS_H

#include "base/heap.h"
#include "policies/backfill/job_index.h"

typedef struct bl_group_key { /* it has no padding, so it can be compared as bytes */
    int32_t cores, gpus, nodes;
    uint32_t kind, limit_class;
    int32_t priority;
    int64_t division; /* keeps apart jobs that are otherwise alike, as the queue sees fit */
    int64_t tier;     /* see bl_leads */
} bl_group_key;

typedef struct bl_job_group {
    bl_group_key key;
    bl_job_index jobs;
    int64_t most_memory; /* of all that have joined it */
    bool has_lead;
    bl_time full_lead, lead; /* before and after its handicap */

    /* Of the pass under way. */
    size_t front;     /* with a lead, the first place that has not been passed over */
    bl_time longest;  /* no job planned for longer can start */
    size_t candidate; /* the place of the job that it offers next */
} bl_job_group;

/* Start with only `measures` set, which is for each group's index. */
typedef struct bl_job_groups {
    unsigned measures;
    BL_VEC(bl_job_group *) all; /* the first `used` hold jobs; the rest are spare */
    size_t used;
} bl_job_groups;

/* NULL if no job has this key. */
bl_job_group *bl_job_groups_find(const bl_job_groups *groups, const bl_group_key *key);

/* Returns the group that the job has joined, or NULL. `job_key` is for the group's index. */
bl_job_group *bl_job_groups_add(bl_job_groups *groups, const bl_group_key *key,
                                const bl_request *job, int64_t job_key, bl_error *error);

/* A group that this leaves empty can still be read, until the next job is added. */
void bl_job_groups_remove(bl_job_groups *groups, bl_job_group *from, size_t place);
void bl_job_groups_free(bl_job_groups *groups);

static inline const bl_request *bl_group_first_job(const bl_job_group *group)
{
    return group->jobs.places[group->jobs.first].job;
}

/* Unless there is a ranking, no job below a node of the group's index has a lower key. */
static inline int64_t bl_group_rank_key(const bl_job_group *group, size_t node)
{
    return group->has_lead ? bl_job_index_least(&group->jobs, BL_LEAST_ARRIVAL, node) - group->lead
                           : -(int64_t)group->key.priority;
}

/* Whether the group's jobs may differ in memory. */
static inline bool bl_group_is_mixed(const bl_job_group *group)
{
    return group->most_memory > 0 &&
           group->most_memory > bl_job_index_least(&group->jobs, BL_LEAST_MEMORY, 1);
}

#endif
