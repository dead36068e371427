/* Past use, as Slurm books it: at the end of each PriorityCalcPeriod, what was used before decays,
 * and what running jobs have used since is added. Whose use a meter counts is up to its owner. */
#ifndef BL_POLICIES_SLURM_BOOKS_LEDGER_H
#define BL_POLICIES_SLURM_BOOKS_LEDGER_H

#include "policies/slurm/books/clock.h"

/* Use is a rate times seconds. Its fields sum over jobs, so that a period costs the same however
 * many run. */
typedef struct bl_ledger_meter {
    double booked;    /* at the end of the last period */
    double ended;     /* by the jobs that have ended since */
    double rate;      /* of the running jobs */
    double shortfall; /* what those that began within this period use less than in a whole one */
    uint32_t jobs;
    bool decays;
} bl_ledger_meter;

typedef struct bl_ledger {
    const bl_slurm_rules *rules;
    const bl_site_clock *clock;
    /* Slurm books the end of a job only if it enforces limits; see _adjust_limit_usage in its
     * acct_policy.c. Otherwise what a job used since the last period is forgotten. */
    bool books_ends;
    BL_VEC(bl_ledger_meter) meters;
    bl_time updated; /* the end of the last period */
    bl_resets resets;
} bl_ledger;

/* A period ends at `phase`. The owner frees the items of `meters`. */
bl_ledger bl_ledger_make(const bl_slurm_rules *rules, const bl_site_clock *clock, bool books_ends,
                         bl_time now, bl_time phase);

/* Meters are numbered from 0, as they are added. */
bool bl_ledger_add_meter(bl_ledger *ledger, bool decays, bl_error *error);

/* Books use from before the first period. */
void bl_ledger_recall(bl_ledger *ledger, uint32_t meter, double rate, bl_time start, bl_time end);

/* Closes every period that has ended by now. Call it before the next two. */
void bl_ledger_advance(bl_ledger *ledger, bl_time now);

void bl_ledger_start(bl_ledger *ledger, uint32_t meter, double rate, bl_time now);
void bl_ledger_stop(bl_ledger *ledger, uint32_t meter, double rate, bl_time start, bl_time now);

static inline double bl_ledger_used(const bl_ledger *ledger, uint32_t meter)
{
    return ledger->meters.items[meter].booked + ledger->meters.items[meter].ended;
}

/* Whether the meter will fall, if nothing is added. */
bool bl_ledger_forgets(const bl_ledger *ledger, uint32_t meter);
/* A time before which it will not fall below `amount`, which must be positive. */
bl_time bl_ledger_stays_above(const bl_ledger *ledger, uint32_t meter, double amount);

#endif
