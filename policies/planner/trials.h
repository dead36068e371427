/* Tries orders of jobs on a saved plan, and asks the plan only what it has not answered before.
 *
 * Jobs that compete, directly or through others, are a "family". A job's start depends only on the
 * jobs of its family that went before it, and equal jobs can stand in for each other. So each
 * family has a tree of the turns that have been taken, in which a path is the beginning of an
 * order. Say that A and B need one queue's nodes, and X and Y another's. After (A, X, B, Y), the
 * order (Y, A, X, B) asks nothing about A and B. */
#ifndef BL_POLICIES_PLANNER_TRIALS_H
#define BL_POLICIES_PLANNER_TRIALS_H

#include "batchlab/policy.h"

enum {
    BL_TRIAL_JOBS_MAX = 128,
    BL_TRIAL_TURNS_MAX = 4096 /* when they run out, all are forgotten */
};

/* Turns refer to each other by number. That of a family is its root, which is nobody's child, so a
 * child or sibling of 0 means none. */
typedef struct bl_turn {
    bl_time start;
    uint16_t parent, child, sibling;
    uint8_t job;
} bl_turn;

/* Jobs are numbered as they are added. A family goes by the number of its first job. */
typedef struct bl_trials {
    bl_view *view;
    bl_plan *plan;
    size_t job_count, unequal_count, turn_count;

    struct bl_trial_job {
        const bl_request *request;
        uint64_t reach;
        bool has_lower_bound;
        bl_time earliest;   /* its start if it goes first */
        bl_time not_before; /* in the trial under way */
        uint8_t like;       /* the first job that is equal to it */
        uint8_t family;
    } jobs[BL_TRIAL_JOBS_MAX];

    /* By family, in the trial under way: the last turn, and the last that is in the plan. */
    uint16_t last[BL_TRIAL_JOBS_MAX], entered[BL_TRIAL_JOBS_MAX];
    bl_turn turns[BL_TRIAL_TURNS_MAX];
} bl_trials;

/* Forgets all jobs. */
void bl_trials_open(bl_trials *trials, bl_view *view);

/* Returns the job's start if it goes first. All jobs must be added before the first trial. */
bl_time bl_trials_add(bl_trials *trials, const bl_request *job);

/* Begins a trial on the plan, which must be as it was when the jobs were added. */
void bl_trials_begin(bl_trials *trials);

/* The job's start if it goes next. `is_last` promises that none of its family will follow. */
bl_time bl_trials_next(bl_trials *trials, size_t job, bool is_last);

/* Where a search for a job's slot should begin, if the job cannot now start before `time`. */
bl_time bl_search_from(const bl_view *view, const bl_request *job, bl_time time);

#endif
