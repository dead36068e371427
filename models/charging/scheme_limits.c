/* The limits of a scheme's queues. They give warnings, and never change a price. */
#include <math.h>

#include "models/charging/scheme.h"

static bool check_walltime(const bl_scheme_queue *queue, const bl_job *job, bl_notes *warnings,
                           bl_error *error)
{
    int64_t most = 0;
    for (size_t i = 0; i < queue->tiers.count; i++) {
        const bl_walltime_tier *tier = &queue->tiers.items[i];
        most = tier->max_cores;
        if (!most || job->cores <= most)
            return job->limit <= tier->limit ||
                   bl_note(warnings, error, "%s has a walltime limit of %s for a job of %s",
                           queue->name, bl_human_duration(bl_seconds(tier->limit)).text,
                           bl_human_tally(job->cores, "core").text);
    }
    return !most || bl_note(warnings, error, "%s has a limit of %s", queue->name,
                            bl_human_tally((double)most, "core").text);
}

static bool check_size(const bl_scheme_queue *queue, const bl_job *job, double nodes,
                       bl_notes *warnings, bl_error *error)
{
    if (queue->max_nodes && nodes > (double)queue->max_nodes &&
        !bl_note(warnings, error, "%s has a limit of %s", queue->name,
                 bl_human_tally((double)queue->max_nodes, "node").text))
        return false;
    if (queue->core_multiple && job->cores % queue->core_multiple != 0 &&
        !bl_note(warnings, error, "%s takes cores in multiples of %lld", queue->name,
                 (long long)queue->core_multiple))
        return false;
    return queue->whole_nodes || !queue->cores_per_node || job->cores <= queue->cores_per_node ||
           job->cores % queue->cores_per_node == 0 ||
           bl_note(warnings, error, "above one node, %s takes whole nodes of %lld cores",
                   queue->name, (long long)queue->cores_per_node);
}

static bool check_memory(const bl_scheme_queue *queue, const bl_job *job, double nodes,
                         bl_notes *warnings, bl_error *error)
{
    if (job->memory > 0 && job->memory < queue->min_memory)
        return bl_note(warnings, error, "%s needs a request of at least %g GiB", queue->name,
                       bl_gib((double)queue->min_memory));
    double most = (double)queue->max_memory_per_node;
    return !queue->max_memory_per_node || (double)job->memory <= nodes * most ||
           bl_note(warnings, error, "%s has a memory limit of %g GiB a node, and this job has %s",
                   queue->name, bl_gib(most), bl_human_tally(nodes, "node").text);
}

static bool check_gpus(const bl_scheme_queue *queue, const bl_job *job, bl_notes *warnings,
                       bl_error *error)
{
    if (!queue->gpus_per_node)
        return !job->gpus || bl_note(warnings, error, "%s has no GPUs", queue->name);
    return queue->whole_nodes || job->cores == lround(job->gpus * queue->cores_per_gpu) ||
           bl_note(warnings, error, "%s takes %g cores for each GPU, and this job has %s and %s",
                   queue->name, queue->cores_per_gpu, bl_human_tally(job->cores, "core").text,
                   bl_human_tally(job->gpus, "GPU").text);
}

bool bl_scheme_check_limits(const bl_scheme_queue *queue, const bl_job *job, double nodes,
                            bl_notes *warnings, bl_error *error)
{
    return check_walltime(queue, job, warnings, error) &&
           check_size(queue, job, nodes, warnings, error) &&
           check_memory(queue, job, nodes, warnings, error) &&
           check_gpus(queue, job, warnings, error);
}
