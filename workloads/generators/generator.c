#include "workloads/generators/generator.h"

#include <string.h>

bool bl_generator_add(bl_workload *workload, bl_job job, const char *queue, bl_error *error)
{
    job.eligible = job.submit;
    job.used = BL_USAGE_UNKNOWN;
    return bl_names_intern(&workload->names.queues, queue, strlen(queue), &job.queue, error) &&
           bl_vec_push(&workload->jobs, job, error);
}
