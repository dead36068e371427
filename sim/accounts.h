/* What a site's accounting database knows: who has what share, which limits bind them, and what
 * they have used. */
#ifndef BL_SIM_ACCOUNTS_H
#define BL_SIM_ACCOUNTS_H

#include "sim/machine.h"
#include "sim/tres.h"

/* Which of the jobs under a QOS or an association are counted together. */
typedef enum bl_quota_scope {
    BL_FOR_GROUP, /* all of them */
    BL_FOR_EACH_ACCOUNT,
    BL_FOR_EACH_USER,
    BL_FOR_EACH_ASSOCIATION, /* one user's within one account */
    BL_FOR_EACH_JOB,
} bl_quota_scope;

typedef enum bl_quota_measure {
    BL_JOBS_RUNNING,
    BL_JOBS_SUBMITTED, /* waiting or running */
    BL_JOBS_ACCRUING,  /* waiting, and gaining age */
    BL_MINUTES_ASKED,  /* a job's time limit */
    BL_MINUTES_USED,
    BL_TRES_HELD,
    BL_TRES_PER_NODE,
    BL_TRES_AT_LEAST,
    BL_TRES_MINUTES_AHEAD, /* up to the jobs' time limits */
    BL_TRES_MINUTES_USED,
} bl_quota_measure;

static inline bool bl_measure_has_tres(bl_quota_measure measure)
{
    return measure >= BL_TRES_HELD;
}

/* One limit in the database. GrpTRES=cpu=64,node=2 makes two. */
typedef struct bl_quota {
    bl_quota_scope scope;
    bl_quota_measure measure;
    bl_tres tres; /* all zeros if the measure has none */
    bl_name name; /* for people: "GrpTRES cpu=64 of the account physics" */
    double value; /* 0 forbids */
} bl_quota;

/* All zeros is empty. */
typedef struct bl_quotas {
    BL_VEC(bl_quota) all;
    bl_names names;
} bl_quotas;

/* The quotas of one QOS or association. */
typedef struct bl_quota_span {
    size_t first, count;
} bl_quota_span;

/* A quality of service. */
typedef struct bl_qos {
    char *name;
    uint32_t priority;
    uint32_t
        rank; /* how many lower priorities there are among the site's; set by bl_qos_rank_all */
    BL_VEC(uint32_t) preempts; /* the positions of those whose jobs its own may preempt */
    bool preempts_within;      /* and its own jobs of lower priority */
    bl_preempt_mode preempt_mode;
    bl_time preempt_grace;
    bl_time preempt_exempt; /* how long its jobs run before they can be preempted; -1 if unset */
    bool never_reserves;    /* backfill may start its jobs, but keeps no nodes for them */
    uint32_t reserve_threshold; /* the least priority at which they reserve or block; 0 if unset */
    bool overrides_queue;       /* its settings come before those of the queue's QOS */

    bl_quota_span quotas;
    double usage_factor; /* multiplies what its jobs use */
    double limit_factor; /* multiplies what their associations may hold; 0 if unset */
    bool scales_request; /* `usage_factor` applies to a job's time limit before it starts, too */
    bool is_relative;    /* its quotas on TRES are percentages of the machine, or of its queue */
    bool never_decays;
    bool denies_on_limit; /* a job that asks for more than a whole allowance is refused */
    bool needs_reservation;
    bool lifts_time_limit, lifts_max_nodes, lifts_min_nodes; /* of a job's queue */
} bl_qos;

typedef BL_VEC(bl_qos) bl_qos_list;

/* One that sets nothing. */
extern const bl_qos bl_plain_qos;

/* In place of a QOS's position. */
#define BL_NO_QOS UINT32_MAX

/* What is known of an association beyond bl_association. */
typedef struct bl_association_terms {
    uint32_t priority; /* its own, or else that of the nearest account above it */
    bl_quota_span quotas;
} bl_association_terms;

/* What is known of a job that ran before the replay, beyond its bl_past_use. */
typedef struct bl_earlier_job {
    bl_resources held;
    int32_t nodes;
    bl_name user, queue, wishes;
    uint32_t qos;
    double billing; /* before its QOS's usage factor */
} bl_earlier_job;

/* All zeros stands for none. */
typedef struct bl_accounts {
    BL_VEC(bl_association) associations;
    BL_VEC(bl_association_terms) terms; /* by association; empty if nothing sets any */
    bl_qos_list qos;
    bl_quotas quotas;
    bool enforces_quotas; /* unless the policy is told otherwise */

    uint32_t *association_of; /* by the run's jobs; always a user */
    float *billing;           /* by the run's jobs: what a second of its request counts for */
    uint32_t *qos_of;         /* by the run's jobs; NULL if `qos` is empty, as is the next */
    uint32_t *qos_of_queue;   /* by the log's queue names */

    BL_VEC(bl_past_use) history;
    BL_VEC(bl_earlier_job) past_jobs; /* beside `history`; empty if there are no quotas */

    /* The site's clocks, by which usage is reset. */
    bl_time epoch;        /* the Unix time of time 0 */
    const char *timezone; /* borrowed; if it is NULL, they are always `utc_offset` ahead of UTC */
    bl_time utc_offset;
} bl_accounts;

void bl_quotas_free(bl_quotas *quotas);
void bl_qos_list_free(bl_qos_list *list);
void bl_accounts_free(bl_accounts *accounts);

/* The position of the QOS with this name, whatever its case; or BL_NO_QOS. */
uint32_t bl_qos_find(const bl_qos_list *list, const char *name);

bool bl_qos_rank_all(bl_qos_list *list, bl_error *error);

/* Where there is none, these give bl_plain_qos; `accounts` may then be NULL. */
static inline const bl_qos *bl_qos_at(const bl_accounts *accounts, uint32_t position)
{
    return position == BL_NO_QOS ? &bl_plain_qos : &accounts->qos.items[position];
}

static inline const bl_qos *bl_qos_of_job(const bl_accounts *accounts, size_t job)
{
    return bl_qos_at(accounts, accounts && accounts->qos_of ? accounts->qos_of[job] : BL_NO_QOS);
}

static inline const bl_qos *bl_qos_of_queue(const bl_accounts *accounts, uint32_t queue)
{
    return bl_qos_at(accounts, accounts && accounts->qos_of_queue ? accounts->qos_of_queue[queue]
                                                                  : BL_NO_QOS);
}

#endif
