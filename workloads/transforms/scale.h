/* Changing a workload's load by moving its arrivals further apart or closer together. */
#ifndef BL_WORKLOADS_TRANSFORMS_SCALE_H
#define BL_WORKLOADS_TRANSFORMS_SCALE_H

#include "sim/workload.h"

/* The work of the jobs that fit `cores`, over the capacity between the first and last arrival.
 * Jobs that never ran have no known work. It is NaN if no time lies between those arrivals. */
double bl_offered_load(const bl_job *jobs, size_t count, int32_t cores, bl_time grace);

/* The same without the work of the jobs whose flag is set. */
double bl_offered_load_without(const bl_job *jobs, size_t count, const bool *is_left_out,
                               int32_t cores, bl_time grace);

/* Gives a job other times. One that may be cancelled is still willing to wait as long in the queue.
 */
static inline void bl_job_move(bl_job *job, bl_time submit, bl_time eligible)
{
    if (job->flags & BL_JOB_IMPATIENT)
        job->patience += (eligible - submit) - (job->eligible - job->submit);
    job->submit = submit;
    job->eligible = eligible;
}

/* Multiplies each arrival's distance from the first submission, rounding half up to a second, or
 * to a millisecond if any time has a fraction. The jobs' order stays as it is. Fails, changing
 * nothing, if the log would become too long. */
bool bl_scale_arrivals(bl_jobs *jobs, double scale, bl_error *error);

#endif
