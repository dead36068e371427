/* The steps by which requests.c restates a log, in their order. Each changes the log's jobs. */
#ifndef BL_APP_PREPARE_SLURM_REQUESTS_STEPS_H
#define BL_APP_PREPARE_SLURM_REQUESTS_STEPS_H

#include "app/prepare/job_set.h"
#include "base/notes.h"
#include "sim/setup.h"

/* Gives each job the time limit, the size and the wishes that it asked for. */
bool bl_restate_sizes(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                      bl_notes *notes, bl_error *error);

/* Gives a job that named several queues the first that can hold it. */
bool bl_restate_queues(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                       bl_error *error);

/* Makes one job of the attempts that the scheduler itself cut short, and leaves the jobs in order
 * of submission. */
bool bl_join_attempts(bl_workload *log, bl_notes *notes, bl_error *error);

/* Replaces recorded times of eligibility by their causes, and leaves the jobs in arrival order. */
bool bl_restate_arrivals(bl_workload *log, bl_dependencies *dependencies, bl_notes *notes,
                         bl_error *error);

/* Moves the time from which the job may run, and keeps its recorded start where it is. */
static inline void bl_move_eligible(bl_job *job, bl_time eligible)
{
    if (job->wait >= 0)
        job->wait = BL_MAX(job->wait + job->eligible - eligible, 0);
    job->eligible = eligible;
}

#endif
