/* A queue ordered by a score that is worked out afresh at each pass. */
#ifndef BL_POLICIES_BACKFILL_SCORED_QUEUE_H
#define BL_POLICIES_BACKFILL_SCORED_QUEUE_H

#include "policies/backfill/backfill.h"

typedef struct bl_scorer {
    /* Fills `scores` for the waiting jobs, which are in arrival order. The highest goes first, and
     * ties go in arrival order. No score may be NaN. */
    bool (*score)(void *context, bl_view *view, const bl_request *const *jobs, size_t count,
                  double *scores, bl_error *error);
    void *context;
    void (*destroy)(void *context); /* may be NULL */
} bl_scorer;

/* The configuration of a scored policy, or the first member of it. */
typedef struct bl_scored_config {
    int backfill;
    bl_time max_wait;
} bl_scored_config;

#define BL_SCORED_PARAMS                                                                           \
    BL_BACKFILL_PARAM(bl_scored_config, backfill),                                                 \
    {                                                                                              \
        BL_PARAM(bl_scored_config, max_wait, "max-wait", DURATION, "none",                         \
                 "jobs that have waited this long go first, oldest first")                         \
    }

/* The state for BL_BACKFILL_POLICY. It takes over the scorer's context, even if it fails. */
void *bl_scored_policy_create(const bl_scored_config *config, bl_scorer scorer, bl_error *error);

#endif
