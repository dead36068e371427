/* Which of the database's quotas bind a job, and with which other jobs it is counted.
 *
 * A job comes under its partition's QOS, its own, its association and each account above that. It
 * counts towards the quotas of them all. But of those that limit the same thing, only the first
 * decides whether it may start, however loose it is; only the Grp quotas of associations all do.
 * With MaxJobsPU=20 on the partition's QOS, MaxJobsPU=2 on the job's and MaxJobs=4 on its
 * association, a user may run 20 jobs there. See Slurm's acct_policy.c. */
#ifndef BL_POLICIES_SLURM_BOOKS_BINDINGS_H
#define BL_POLICIES_SLURM_BOOKS_BINDINGS_H

#include "policies/slurm/books/holding.h"
#include "policies/slurm/books/ledger.h"

/* What the jobs that one quota counts together add up to. */
typedef struct bl_counter {
    uint32_t jobs;
    uint32_t meter; /* in the ledger, for a quota on past use */
    double amount;  /* of a TRES that they hold, or of its seconds that lie ahead */

    /* A quota on nodes counts distinct ones. */
    int32_t *cores_on;     /* by node; NULL while there are no jobs */
    int32_t nodes_in_part; /* those of which the jobs leave some cores */

    uint32_t first_in_line, last_in_line; /* for a place among those that gain age */
    uint64_t mark;                        /* for counting a job once */
} bl_counter;

typedef struct bl_binding {
    const bl_quota *quota;
    double value;     /* the quota's, after Relative and LimitFactor */
    uint32_t counter; /* unless the quota is for each job */
    bool decides;
    bool is_of_root;
} bl_binding;

/* Jobs that are bound alike. */
typedef struct bl_job_class {
    uint32_t association, user, qos, queue;
} bl_job_class;

typedef struct bl_class_rules {
    const bl_qos *qos;
    BL_VEC(bl_binding) bindings;
    const bl_binding *accrual; /* the one that decides whether a job gains age; may be NULL */
    bool denies_on_limit;
    bool may_hold;  /* some binding decides whether a job starts */
    bool has_clock; /* some binding counts time */
} bl_class_rules;

/* Start with the first three set. */
typedef struct bl_bindings {
    const bl_slurm_rules *rules;
    const bl_scales *scales;
    bl_ledger *ledger;
    bl_names class_keys, counter_keys;
    BL_VEC(bl_class_rules *) classes; /* by `class_keys`, from the first */
    BL_VEC(bl_counter) counters;      /* likewise */
} bl_bindings;

/* The result lasts as long as the bindings, but counters may move. NULL on failure. */
const bl_class_rules *bl_bindings_of(bl_bindings *bindings, bl_job_class job, bl_error *error);
void bl_bindings_free(bl_bindings *bindings);

static inline bool bl_counts_past_use(const bl_quota *quota)
{
    return quota->measure == BL_MINUTES_USED || quota->measure == BL_TRES_MINUTES_USED;
}

/* Whether time alone can change what the quota allows. */
static inline bool bl_counts_time(const bl_quota *quota)
{
    return bl_counts_past_use(quota) ||
           (quota->measure == BL_TRES_MINUTES_AHEAD && quota->scope != BL_FOR_EACH_JOB);
}

#endif
