/* What a search is after, and how its candidates are ranked by that. */
#ifndef BL_APP_QUESTIONS_TUNE_GOAL_H
#define BL_APP_QUESTIONS_TUNE_GOAL_H

#include "app/questions/target.h"
#include "app/questions/tune/space.h"

typedef struct bl_goal {
    bl_target objective; /* it has no limit, and `is_upper` if less is better */
    bl_target targets[BL_TARGETS_MAX];
    size_t target_count;

    /* A job that is rejected, killed or withdrawn makes room for the others, so no candidate may
     * lose more jobs than the present does. These are set by bl_goal_settle. */
    size_t most_rejected, most_lost;
} bl_goal;

/* A point of the space that has been replayed, or the present one under another policy. */
typedef struct bl_candidate {
    bl_tuning_point point;
    const char *policy; /* NULL for the point's own */

    bool failed;
    double objective; /* on the blocks that choose */
    double whole;     /* the objective on the whole log, which is only for show */
    double values[BL_TARGETS_MAX], cost;
    size_t rejected; /* measured or not */
    size_t lost;     /* see bl_count_lost */

    /* These two are set by bl_goal_rate, and are infinite where a figure is undefined. */
    double loss;   /* the objective, turned so that less is better */
    double excess; /* 0 if it meets all targets; else how far off it is, in parts of their limits */
} bl_candidate;

typedef BL_VEC(bl_candidate) bl_candidates;

/* `metrics` are all those of the present run, and `rejected` its count as the evaluator gives it.
 * This fails if the run lacks a metric that the goal names. */
bool bl_goal_settle(bl_goal *goal, const cJSON *metrics, size_t rejected, bl_error *error);

/* The jobs that a run loses, apart from those lost in a way that a target bounds. */
size_t bl_count_lost(const bl_goal *goal, const cJSON *metrics);

/* How many more jobs it loses than it may. */
size_t bl_goal_overdraft(const bl_goal *goal, const bl_candidate *candidate);

void bl_goal_rate(const bl_goal *goal, bl_candidate *candidate);

/* For sorting: those that meet the targets come first, by their loss, and then the nearest misses.
 * Among equals the cheaper is better, and then the one that changes less. */
int bl_better_first(const void *left, const void *right);

static inline bool bl_is_cost(const bl_target *target)
{
    return target->entry->id == BL_METRIC_PURCHASE;
}

/* Whether cost.purchase is the objective or has a target. */
bool bl_goal_is_purchase(const bl_goal *goal);
bool bl_goal_affords(const bl_goal *goal, double cost);

/* Whether two values of the target's metric are too close for anyone to care. */
bool bl_is_negligible(const bl_target *target, double a, double b);

#endif
