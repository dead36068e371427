/* Kinds of job: which nodes a job may use and how, and which extra resources it needs. Kinds are
 * numbered as jobs arrive, so that a bl_shape can say all this in one number. */
#ifndef BL_SIM_PLAN_KINDS_H
#define BL_SIM_PLAN_KINDS_H

#include "sim/constraint.h"
#include "sim/profiles.h"
#include "sim/setup.h"

/* A node that a job asks for, or asks to be kept off. */
typedef struct bl_named_node {
    int32_t node;
    bool is_required;
} bl_named_node;

typedef struct bl_kind {
    bool exclusive;
    /* Above 1, so many such jobs may be on one core. The plan then holds no cores for them, and
     * leaves it to the policy to keep count. */
    int32_t crowding;
    uint32_t app, qos_rank;      /* only under pairing */
    bl_claimant claimant;        /* of its first job, which no reservation tells from the others */
    BL_VEC(uint32_t) groups;     /* those that it may use, in order */
    BL_VEC(uint32_t) unequipped; /* those that it could use but for their type of GPU or extras */
    BL_VEC(bl_extra) on_nodes, machine_wide; /* its extras, by their scope */
    int32_t most_gpus; /* on one node, as those count them; 0 for any number */

    /* Whether a selector must place it, since an even split on the first nodes will not do. */
    bool selects;
    const bl_queue *rules;
    int32_t min_nodes, max_nodes; /* the queue's, unless they are lifted for it */
    const bl_wishes *wishes;
    bl_constraint_parts parts;
    BL_VEC(uint32_t) parts_met;        /* by each of `groups` */
    BL_VEC(bl_named_node) named_nodes; /* by rising node */
    size_t required_nodes;
    int32_t barred_from, barred_until; /* the end of a group, which a power cap rules out */
} bl_kind;

static inline bool bl_kind_has_group(const bl_kind *kind, uint32_t group)
{
    for (size_t i = 0; i < kind->groups.count; i++)
        if (kind->groups.items[i] == group)
            return true;
    return false;
}

/* Start with only `setup` set. */
typedef struct bl_kinds {
    const bl_setup *setup;
    struct bl_chooser *chooser;      /* the engine sets it for BL_AS_CHOSEN */
    bl_profiles profiles;            /* and these under pairing */
    const bool *opted_out;           /* and the schedule's array, if it has one */
    const struct bl_sleep *sleep;    /* and this with power saving */
    bool all_select, oversubscribes; /* set them before the first job is classified */
    bool has_surveyed, heeds_users, heeds_accounts; /* as some reservation does */
    bl_names keys, reservations;
    BL_VEC(bl_kind) kinds;
} bl_kinds;

/* The job's shape on a cluster, with its kind still to be set. */
static inline bl_shape bl_job_shape(const bl_job_names *names, const bl_job *job)
{
    bl_job asked = job->wishes ? bl_job_as_asked(names, job) : *job;
    return (bl_shape){
        .cores = asked.cores, .gpus = asked.gpus, .nodes = job->nodes, .memory = job->memory};
}

/* The kind of one of the setup's jobs if it is in `queue`. Unless `reservation` is NULL, the job is
 * taken to ask for that one, or with "" for none; the name is borrowed. Kinds may move when one is
 * added. */
bool bl_kinds_classify_for(bl_kinds *kinds, const bl_job *job, bl_name queue,
                           const char *reservation, uint32_t *kind, bl_error *error);

static inline bool bl_kinds_classify(bl_kinds *kinds, const bl_job *job, bl_name queue,
                                     uint32_t *kind, bl_error *error)
{
    return bl_kinds_classify_for(kinds, job, queue, NULL, kind, error);
}

/* The kind that is like `kind` but for having only these of its groups, and of the last of them
 * only the first `last_nodes`. */
bool bl_kinds_narrow(bl_kinds *kinds, uint32_t kind, const uint32_t *groups, size_t count,
                     int32_t last_nodes, uint32_t *narrowed, bl_error *error);

void bl_kinds_free(bl_kinds *kinds);

#endif
