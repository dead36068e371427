/* Whether a job is within the quotas that bind it, and what it adds to their counters. Minutes and
 * amounts are whole, as in Slurm's acct_policy.c. */
#ifndef BL_POLICIES_SLURM_BOOKS_LIMITS_H
#define BL_POLICIES_SLURM_BOOKS_LIMITS_H

#include "policies/slurm/books/bindings.h"

/* A job as its quotas see it. */
typedef struct bl_bound_job {
    const bl_class_rules *rules;
    const bl_holding *holding;
    bl_time limit;
} bl_bound_job;

/* Each gives the first binding that stands in the job's way, or NULL: that keeps it from starting
 * now, or ever, or turns it away as it is submitted. */
const bl_binding *bl_limits_holding(const bl_bindings *all, const bl_bound_job *job);
const bl_binding *bl_limits_holding_for_ever(const bl_bindings *all, const bl_bound_job *job);
const bl_binding *bl_limits_denying(const bl_bindings *all, const bl_bound_job *job);
/* A time before which past use alone holds a job that is not held for ever; it may have passed. */
bl_time bl_limits_held_until(const bl_bindings *all, const bl_bound_job *job);
/* Of a running job, an allowance that is used up. */
const bl_binding *bl_limits_overdrawn(const bl_bindings *all, const bl_bound_job *job);

/* Adds `change` to the submitted jobs of each counter that does not bear the mark yet. */
void bl_limits_count_submitted(bl_bindings *all, const bl_class_rules *rules, int change,
                               uint64_t mark);

/* A job takes and gives up what it holds. The holding must be the same both times. */
bool bl_limits_take(bl_bindings *all, const bl_bound_job *job, bl_error *error);
void bl_limits_give_up(bl_bindings *all, const bl_bound_job *job);

/* Adds to the time that lies ahead of a job that holds its resources, or takes from it. */
void bl_limits_commit(bl_bindings *all, const bl_bound_job *job, bl_time change);

/* Its use begins or stops to count towards allowances, or counted before the first period. */
void bl_limits_start_using(bl_bindings *all, const bl_bound_job *job, bl_time now);
void bl_limits_stop_using(bl_bindings *all, const bl_bound_job *job, bl_time start, bl_time now);
void bl_limits_recall(bl_bindings *all, const bl_bound_job *job, bl_time start, bl_time end);

#endif
