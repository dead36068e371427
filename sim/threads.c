#include "sim/threads.h"

#include "base/divide.h"

void bl_threading_add(bl_threading *nodes, int64_t cores, int64_t gpus)
{
    nodes->most_cores = BL_MAX(nodes->most_cores, cores);
    if (gpus > 0)
        nodes->most_cores_with_gpus = BL_MAX(nodes->most_cores_with_gpus, cores);
}

static bool fits_only_as_threads(const bl_job *job, const bl_threading *nodes)
{
    int64_t cores = job->gpus ? nodes->most_cores_with_gpus : nodes->most_cores;
    int64_t per_node = job->nodes ? bl_divide_up(job->cores, job->nodes) : 0;
    return per_node > cores && per_node <= cores * nodes->threads_per_core;
}

bool bl_log_counts_threads(const bl_workload *log, const bl_threading *nodes)
{
    if (nodes->threads_per_core <= 1)
        return false;
    bool counts = log->counts_threads;
    for (size_t i = 0; !counts && i < log->jobs.count; i++)
        counts = fits_only_as_threads(&log->jobs.items[i], nodes);
    return counts;
}

bool bl_note_threads(const bl_threading *nodes, bl_notes *notes, bl_error *error)
{
    return bl_note(
        notes, error,
        "The log's CPUs are taken to be hardware threads, %lld to a core, and so are the "
        "cores in this result.",
        (long long)nodes->threads_per_core);
}

static int32_t in_threads(int32_t cores, int32_t threads)
{
    return (int32_t)BL_MIN((int64_t)cores * threads, INT32_MAX);
}

bool bl_machine_match_threads(bl_machine *machine, const bl_workload *log, bl_notes *notes,
                              bl_error *error)
{
    int32_t threads = machine->threads_per_core;
    bl_threading nodes = {.threads_per_core = threads};
    for (size_t g = 0; g < machine->groups.count; g++)
        bl_threading_add(&nodes, machine->groups.items[g].each.cores,
                         machine->groups.items[g].each.gpus);
    if (!bl_log_counts_threads(log, &nodes))
        return true;
    for (size_t g = 0; g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        group->each.cores = in_threads(group->each.cores, threads);
        group->power.per_core /= threads;
    }
    for (size_t i = 0; i < machine->queues.count; i++) {
        bl_queue *queue = &machine->queues.items[i];
        queue->min_cores = in_threads(queue->min_cores, threads);
        queue->max_cores = in_threads(queue->max_cores, threads);
        queue->charge_rate /= threads;
    }
    machine->threads_per_core = 1;
    return bl_machine_finish(machine, error) && bl_note_threads(&nodes, notes, error);
}
