/* Caps on what a user, an account, a queue or an array may run at once, read off the log.
 *
 * A cap leaves a sharp mark. A job waits although the machine has room for it, and starts just as
 * another of its group ends. If the group then holds 10 jobs, that is a "handover" at 10:
 *
 *     running   9 10 10 10 10 10 10 10 10 9      a cap has many handovers at one level,
 *     waiting   0  0  3  2  2  4  3  1  0 0      and next to no start that goes above it */
#ifndef BL_APP_QUESTIONS_CALIBRATE_CAPS_H
#define BL_APP_QUESTIONS_CALIBRATE_CAPS_H

#include "app/questions/calibrate/record.h"
#include "app/questions/calibrate/rules.h"

#define BL_CAPS_MAX 16

typedef struct bl_cap {
    bl_per per;
    uint32_t queue;    /* or BL_ANY_QUEUE */
    bl_name user;      /* 0 for all users */
    uint32_t resource; /* or BL_JOB_COUNT */
    int64_t most;
    bl_time from, until; /* of the submissions that it covers */

    size_t handovers, breaches;
    double waiting;   /* the seconds that the jobs of the handovers had waited */
    bool has_loners;  /* some job is over it by itself */
    bool has_unnamed; /* some job has no user or account, and so is not covered */
} bl_cap;

typedef struct bl_found_caps {
    bl_cap items[BL_CAPS_MAX];
    size_t count;
    size_t known; /* so many of the first were given beforehand */
} bl_found_caps;

/* Finds the caps that explain most waiting, from the blocks that are seen. */
bool bl_find_caps(bl_found_caps *caps, const bl_site_record *record, bl_error *error);
bool bl_add_cap_rules(bl_rulebook *rules, const bl_found_caps *caps, const bl_site_record *record,
                      bl_error *error);

/* What the job adds to its group's total; 0 if the cap does not cover it. */
static inline int64_t bl_cap_weight(const bl_cap *cap, const bl_job *job)
{
    if ((cap->queue != BL_ANY_QUEUE && cap->queue != job->queue) ||
        (cap->user && cap->user != job->user) ||
        (cap->per != BL_PER_QUEUE && !bl_job_group_by(cap->per, job)) || job->submit < cap->from ||
        job->submit >= cap->until)
        return 0;
    return cap->resource == BL_JOB_COUNT ? 1 : cap->resource == BL_GPUS ? job->gpus : job->cores;
}

#endif
