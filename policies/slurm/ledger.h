/* What each association has used in the past, decayed as Slurm decays it, and its fair-share. */
#ifndef BL_POLICIES_SLURM_LEDGER_H
#define BL_POLICIES_SLURM_LEDGER_H

#include "policies/slurm/config.h"
#include "policies/slurm/fair_share.h"

/* A running job, as far as the ledger cares. */
typedef struct bl_ledger_entry {
    uint64_t order;
    bl_time start;
    uint32_t association;
    double billing;
} bl_ledger_entry;

/* One association's running jobs. */
typedef struct bl_ledger_account {
    double steady; /* the billing of those that have run since `updated` */
    size_t running;
} bl_ledger_account;

typedef struct bl_ledger {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    bl_view *view;
    BL_VEC(bl_association) associations; /* with none, all have the same fair-share */
    bl_ledger_account *accounts;         /* by association */

    bl_fair_share tree;
    bl_time origin, updated; /* usage is charged up to `updated` */
    bool factors_are_stale;
    BL_VEC(bl_ledger_entry) recent; /* running jobs that started since `updated` */
} bl_ledger;

/* It must be freed even if this fails. */
bool bl_ledger_init(bl_ledger *ledger, const bl_slurm_config *config, const bl_slurm_rules *rules,
                    bl_view *view, bl_error *error);
void bl_ledger_free(bl_ledger *ledger);

/* Decays and charges usage for every PriorityCalcPeriod that has ended by now. */
void bl_ledger_advance(bl_ledger *ledger, bl_time now);

bool bl_ledger_start(bl_ledger *ledger, const bl_request *job, bl_error *error);
void bl_ledger_end(bl_ledger *ledger, const bl_request *job, bl_time now);

double bl_ledger_fair_share(bl_ledger *ledger, const bl_request *job);

#endif
