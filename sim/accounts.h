/* What a site's accounting database knows: who has what share, and what they have used. */
#ifndef BL_SIM_ACCOUNTS_H
#define BL_SIM_ACCOUNTS_H

#include "sim/machine.h"

/* A quality of service. */
typedef struct bl_qos {
    char *name;
    uint32_t priority;
    BL_VEC(uint32_t) preempts; /* the positions of those whose jobs its own may preempt */
    bool preempts_within;      /* and its own jobs of lower priority */
    bl_preempt_mode preempt_mode;
    bl_time preempt_grace;
    bl_time preempt_exempt; /* how long its jobs run before they can be preempted; -1 if unset */
    bool never_reserves;    /* backfill may start its jobs, but keeps no nodes for them */
    uint32_t reserve_threshold; /* the least priority at which they reserve or block; 0 if unset */
    bool overrides_queue;       /* its settings come before those of the queue's QOS */
} bl_qos;

/* All zeros stands for none. */
typedef struct bl_accounts {
    BL_VEC(bl_association) associations;
    uint32_t *association_of; /* by the run's jobs; always a user */
    float *billing;           /* by the run's jobs: what a second of it counts for */
    BL_VEC(bl_past_use) history;
    BL_VEC(bl_qos) qos;
} bl_accounts;

#endif
