/* The jobs that a scenario replays. They begin as a range of the log's own, and are copied only
 * when a stage first changes them, since most scenarios change none. */
#ifndef BL_APP_PREPARE_JOB_SET_H
#define BL_APP_PREPARE_JOB_SET_H

#include "sim/workload.h"

typedef struct bl_job_set {
    const bl_workload *log;
    const bl_job *items; /* in arrival order: in the log, or in `owned`; NULL if there are none */
    size_t count;
    bl_jobs owned;

    bl_time grace;        /* how long a job may run past its limit */
    bool is_window;       /* whether they were cut from the log at a stated time */
    double arrival_scale; /* what the times between the log's arrivals were multiplied by */
    size_t inherited;     /* how many of the first jobs a warm start added */
    bl_time begin;        /* of a warm start, or 0 */

    bool has_amended;
    bl_job amended; /* see bl_job_set_submitted */
} bl_job_set;

/* The jobs, for changing in place. NULL on failure. */
bl_jobs *bl_job_set_edit(bl_job_set *set, bl_error *error);

/* Takes over `jobs` in place of the present ones. */
void bl_job_set_replace(bl_job_set *set, bl_jobs jobs);

size_t bl_job_set_count_never_ran(const bl_job_set *set);

/* Takes out the jobs that were cancelled before they started. The log has no run time for them, so
 * they must be kept out of whatever adds up its work. If there are none, nothing is copied. */
bool bl_job_set_drop_never_ran(bl_job_set *set, bl_error *error);
void bl_job_set_free(bl_job_set *set);

static inline bool bl_job_never_ran(const bl_job *job)
{
    return job->flags & BL_JOB_NEVER_RAN;
}

/* Whether the log says when the job started. */
static inline bool bl_job_has_start(const bl_job *job)
{
    return job->wait >= 0 && !bl_job_never_ran(job);
}

/* One of the set's jobs as the log has it. */
static inline const bl_job *bl_job_set_logged(const bl_job_set *set, const bl_job *job)
{
    return &set->log->jobs.items[job->origin];
}

/* The same, but with the queue, QOS, cores and limit of an amendment, if the job has one. */
static inline const bl_job *bl_job_set_submitted(const bl_job_set *set, const bl_job *job)
{
    return set->has_amended && bl_job_stream(job) == bl_job_stream(&set->amended)
               ? &set->amended
               : bl_job_set_logged(set, job);
}

#endif
