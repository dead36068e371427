/* What each user, account and association holds now and has used in the past. */
#ifndef BL_POLICIES_SLURM_LEDGER_H
#define BL_POLICIES_SLURM_LEDGER_H

#include "policies/slurm/config.h"
#include "policies/slurm/fair_share.h"
#include "sim/site_view.h"

typedef BL_VEC(bl_caps) bl_holdings;

typedef struct bl_ledger {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    const bl_accounts *accounts; /* may be NULL: then all have the same fair-share */
    bl_holdings users, by_account, associations;

    bl_fair_share tree;
    bl_time origin, updated; /* usage is charged up to `updated` */
    bool factors_are_stale;
    double *steady; /* by association: the billing of jobs that have run since `updated` */
    BL_VEC(const bl_request *) recent; /* running jobs that started later */
} bl_ledger;

/* It must be freed even if this fails. */
bool bl_ledger_init(bl_ledger *ledger, const bl_slurm_config *config, const bl_slurm_rules *rules,
                    bl_view *view, bl_error *error);
void bl_ledger_free(bl_ledger *ledger);

/* Decays and charges usage for every PriorityCalcPeriod that has ended by now. */
void bl_ledger_advance(bl_ledger *ledger, bl_time now);

/* Call before the functions below are used with the job. */
bool bl_ledger_enrol(bl_ledger *ledger, const bl_request *job, bl_error *error);

bool bl_ledger_start(bl_ledger *ledger, const bl_request *job, bl_error *error);
void bl_ledger_end(bl_ledger *ledger, const bl_request *job, bl_time now);

/* The name of a limit that starting the job would break, or NULL. A job that is over a limit all by
 * itself, which Slurm would hold for ever, may run alone. */
const char *bl_ledger_limit(const bl_ledger *ledger, const bl_request *job);

double bl_ledger_fair_share(bl_ledger *ledger, const bl_request *job);

#endif
