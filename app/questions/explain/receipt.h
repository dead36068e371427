/* What one job got from a replay and paid for it, over all its pieces if it was split. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_RECEIPT_H
#define BL_APP_QUESTIONS_EXPLAIN_RECEIPT_H

#include "app/questions/run.h"

typedef struct bl_receipt {
    const char *state;       /* as bl_job_state */
    bool ran, was_killed;    /* it has a wait; it was stopped before its work was done */
    double wait, turnaround; /* in seconds; NaN unless it ran */
    double charge, value;    /* NaN if it has no price, or no curve */
} bl_receipt;

/* Where the experiment has the pieces of a job, which may be that of another on the same log. */
bl_range bl_pieces_of(const bl_experiment *experiment, const bl_job *job);

bl_receipt bl_receipt_of(const bl_experiment *experiment, const bl_schedule *schedule,
                         bl_range pieces);

/* Adds the job at that position as an object: its request, its outcome and its receipt. */
cJSON *bl_add_job(cJSON *result, const char *key, const bl_experiment *experiment, size_t index,
                  const bl_schedule *schedule);

#endif
