/* The state of the books, shared by the files behind books.h. */
#ifndef BL_POLICIES_SLURM_BOOKS_STATE_H
#define BL_POLICIES_SLURM_BOOKS_STATE_H

#include "policies/slurm/books.h"
#include "policies/slurm/books/bookings.h"
#include "policies/slurm/books/fair_share.h"
#include "policies/slurm/books/priority.h"

struct bl_books {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    bl_view *view;
    const bl_accounts *accounts; /* may be NULL */
    bool weighs_fair_share, has_quotas, time_matters;

    bl_scales scales;
    bl_priorities priorities;
    bl_site_clock clock;
    bl_ledger ledger; /* with fair-share, its first meters are the associations' */
    bl_fair_share tree;
    bool factors_are_stale;

    bl_bindings bindings;
    bl_bookings bookings;
    BL_VEC(uint32_t) clocked; /* the bookings of started jobs whose quotas count time */
    size_t started;           /* jobs that have not ended */
    size_t audited;           /* how many of `clocked` are known not to be overdrawn */
    uint64_t mark;

    /* Of a call that cannot report it; the next that can does. */
    bool failed;
    bl_error failure;
};

/* NULL if no quota is enforced, and after a failure. */
const bl_class_rules *bl_books_rules_of(bl_books *self, const bl_request *job, uint32_t queue);

#endif
