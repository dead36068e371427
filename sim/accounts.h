/* What a site's accounting database knows: who has what share, and what they have used. */
#ifndef BL_SIM_ACCOUNTS_H
#define BL_SIM_ACCOUNTS_H

#include "base/memory.h"
#include "batchlab/time.h"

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
    bl_caps limits; /* on it and all below it together */
} bl_association;

/* A job that ran before the replay begins. */
typedef struct bl_past_use {
    uint32_t association;
    double billing;
    bl_time start, end;
} bl_past_use;

/* All zeros stands for none. */
typedef struct bl_accounts {
    BL_VEC(bl_association) associations;
    uint32_t *association_of; /* by the run's jobs; always a user */
    float *billing;           /* by the run's jobs: what a second of it counts for */
    BL_VEC(bl_past_use) history;
} bl_accounts;

#endif
