/* The search problem of the value-driven policies: in which order should jobs take their earliest
 * slots, so that the schedule is worth most? */
#ifndef BL_POLICIES_PLANNER_ORDERING_H
#define BL_POLICIES_PLANNER_ORDERING_H

#include "batchlab/policy.h"
#include "policies/planner/forecast.h"
#include "policies/planner/trials.h"

#define BL_ORDERING_MAX BL_TRIAL_JOBS_MAX

/* A waiting job that is still worth something. */
typedef struct bl_bid {
    const bl_request *job;
    bl_forecast forecast; /* if the policy's `worth` needs one */
    double density;       /* its worth now, per core and millisecond */
    uint32_t rank;        /* its place in the last pass's best order; UINT32_MAX if it had none */
    bl_time expiry;       /* when it ceases to be a bid; 0 until the backlog has needed that */

    /* Of the search under way. */
    bl_time earliest;   /* its start if it went first */
    double most;        /* its worth then */
    bool is_lost;       /* it is worth nothing in any order */
    bl_time last_start; /* the last for which it was appraised; orders often agree on it */
    double last_worth;  /* its worth then */
} bl_bid;

static inline double bl_density(const bl_request *job, double worth)
{
    return worth / ((double)job->shape.cores * (double)job->planned);
}

/* What a job is worth if it starts at `start`; never more for a later start. */
typedef double bl_appraiser(bl_view *view, const bl_bid *bid, bl_time start);

typedef struct bl_ordering_problem {
    bl_view *view;
    bl_plan *plan; /* saved, with none of the bids on it */
    bl_appraiser *worth;
    bl_bid *bids;
    size_t count;      /* at most BL_ORDERING_MAX */
    bl_trials *trials; /* if NULL, every order is tried on the plan anew */
    /* Jobs that have yet to arrive will push planned starts back, so a wait from now is appraised
     * as longer by this fraction of itself. */
    double wariness;
} bl_ordering_problem;

/* What the bid is taken to be worth if it is planned to start at `start`. */
double bl_ordering_worth(const bl_ordering_problem *problem, const bl_bid *bid, bl_time start);

/* Saves the plan, and sets what an evaluation needs to know of each bid. The problem borrows
 * `trials`, which need not have been initialised. */
void bl_ordering_prepare(bl_ordering_problem *problem, bl_trials *trials);

/* An order of the bids. `loss` is how far its worth falls short of the sum of their `most`. */
typedef struct bl_ordering {
    double loss;
    uint8_t bids[BL_ORDERING_MAX];
} bl_ordering;

/* Sets the ordering's loss, giving up as soon as that reaches `enough`. */
void bl_ordering_evaluate(const bl_ordering_problem *problem, bl_ordering *ordering, double enough);

typedef enum bl_ordering_rule {
    BL_AS_LAST_TIME, /* with new jobs put in by density */
    BL_BY_DENSITY,
    BL_BY_WORTH,
    BL_BY_PRIORITY,
    BL_BY_ARRIVAL,
    BL_ORDERING_RULES,
} bl_ordering_rule;

/* A good order to start a search from; its loss is not set. */
void bl_ordering_by_rule(const bl_ordering_problem *problem, bl_ordering_rule rule,
                         bl_ordering *ordering);

#endif
