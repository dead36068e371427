/* The one mechanism that enforces limits, whether the user or the policy set them.
 *
 * A limit gives each group of jobs a "budget": `per=user,cores=256` gives one to each user. A job
 * has a "claim" on every budget that it falls under, and it is held while any of them lacks room
 * for it. Jobs with the same claims form a class. That is worked out once, on arrival, so asking
 * whether a job is held costs one comparison for each claim, and a queue can set a whole class
 * aside at once. */
#ifndef BL_SIM_ENGINE_LIMITER_H
#define BL_SIM_ENGINE_LIMITER_H

#include "sim/setup.h"

typedef struct bl_budget {
    uint32_t limit;
    int64_t used, most;
    size_t waiting;   /* jobs with a claim on it that are not running */
    int64_t heaviest; /* none of those claims more than this */
} bl_budget;

typedef struct bl_claim {
    uint64_t budget;
    int64_t weight;
} bl_claim;

/* Start with only `setup` and `limits` set. */
typedef struct bl_limiter {
    const bl_setup *setup;
    bl_limits *limits; /* borrowed; it grows by bl_limiter_add */

    /* Limits in lists, by their place + 1: one for each association, and one of all the others. */
    uint32_t *first_of_association, first_general;
    BL_VEC(uint32_t) next_limit;

    bl_names budget_keys, class_keys;
    BL_VEC(bl_budget) budgets;
    BL_VEC(bl_claim) claims;
    BL_VEC(size_t) class_ends; /* class c has the claims from class_ends[c - 1] to class_ends[c] */

    /* Set when a start may have made a waiting job held. The engine clears it. */
    bool has_tightened;
    uint64_t loosenings; /* counts the stops that may have let a held job go */
} bl_limiter;

/* Copies the limit and its name. Call it only before the first job is classified. */
bool bl_limiter_add(bl_limiter *limiter, const bl_limit *limit, bl_error *error);
void bl_limiter_free(bl_limiter *limiter);

/* The class of one of the setup's jobs; 0 if no limit applies to it. *is_too_large says whether it
 * is over a limit by itself that does not spare it. */
bool bl_limiter_classify(bl_limiter *limiter, uint32_t job, uint32_t *limit_class,
                         bool *is_too_large, bl_error *error);

/* Counts one job of a class in (1) or out (-1) of those that wait, or of those that run. */
void bl_limiter_count_waiting(bl_limiter *limiter, uint32_t limit_class, int sign);
void bl_limiter_count_running(bl_limiter *limiter, uint32_t limit_class, int sign);

typedef struct bl_claim_range {
    size_t first, end;
} bl_claim_range;

static inline bl_claim_range bl_limiter_claims(const bl_limiter *limiter, uint32_t limit_class)
{
    const size_t *ends = limiter->class_ends.items;
    return limit_class ? (bl_claim_range){ends[limit_class - 1], ends[limit_class]}
                       : (bl_claim_range){0};
}

/* A job that is alone is never held: if it is too large it has been rejected, or is spared. */
static inline bool bl_budget_lacks_room(const bl_budget *budget, int64_t weight)
{
    return weight > budget->most - budget->used && budget->used > 0;
}

/* The first limit that keeps jobs of the class from starting now, or NULL. Queues ask this of every
 * class in most passes. */
static inline const bl_limit *bl_limiter_holder(const bl_limiter *limiter, uint32_t limit_class)
{
    for (bl_claim_range range = bl_limiter_claims(limiter, limit_class); range.first < range.end;
         range.first++) {
        const bl_claim *claim = &limiter->claims.items[range.first];
        const bl_budget *budget = &limiter->budgets.items[claim->budget];
        if (bl_budget_lacks_room(budget, claim->weight))
            return &limiter->limits->items[budget->limit];
    }
    return NULL;
}

#endif
