#include "app/measure/room.h"

#include <math.h>

/* NERSC's telemetry found most GPU node-hours under these fractions of a node. */
static const double CORE_FRACTION = 0.25, MEMORY_FRACTION = 0.5;

typedef struct census {
    double jobs, node_hours;
    double roomy_jobs, roomy_node_hours;
} census;

/* The first kind of node with GPUs that the job may use, or NULL. */
static const bl_resources *node_for(const bl_workload *log, const bl_machine *machine,
                                    const bl_queue *queues, const bl_job *job)
{
    const char *features = bl_names_text(&log->names.features, job->features);
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (group->count > 0 && group->each.gpus > 0 &&
            bl_machine_admits(machine, g, &queues[job->queue], features))
            return &group->each;
    }
    return NULL;
}

static void count_job(census *sum, const bl_job *job, const bl_resources *node, double cores,
                      double memory)
{
    double nodes =
        job->nodes > 0
            ? job->nodes
            : ceil(fmax((double)job->gpus / node->gpus, (double)job->cores / node->cores));
    double node_hours = nodes * bl_hours(job->runtime);
    sum->jobs++;
    sum->node_hours += node_hours;
    if (cores < CORE_FRACTION * nodes * node->cores &&
        (node->memory == 0 || memory < MEMORY_FRACTION * nodes * (double)node->memory)) {
        sum->roomy_jobs++;
        sum->roomy_node_hours += node_hours;
    }
}

static void add_census(cJSON *room, const char *key, const census *sum)
{
    cJSON *object = bl_json_add_object(room, key);
    bl_json_add_number(object, "jobs", sum->jobs);
    bl_json_add_number(object, "share_of_jobs",
                       sum->jobs > 0 ? sum->roomy_jobs / sum->jobs : (double)NAN);
    bl_json_add_number(object, "share_of_node_hours",
                       sum->jobs > 0 ? sum->roomy_node_hours / sum->node_hours : (double)NAN);
}

void bl_add_room_for_neighbours(const bl_workload *log, bl_range window, const bl_machine *machine,
                                const bl_queue *queues, cJSON *result)
{
    census requested = {0}, used = {0};
    size_t gpu_jobs = 0;
    for (size_t i = window.first; i < window.first + window.count; i++) {
        const bl_job *job = &log->jobs.items[i];
        if (job->gpus == 0 || job->flags & BL_JOB_NEVER_RAN)
            continue;
        gpu_jobs++;
        const bl_resources *node = node_for(log, machine, queues, job);
        if (!node)
            continue;
        count_job(&requested, job, node, job->cores, (double)job->memory);
        if (job->used.cpu_seconds >= 0 && job->used.peak_memory >= 0)
            count_job(&used, job, node, (double)job->used.cpu_seconds / bl_seconds(job->runtime),
                      (double)job->used.peak_memory);
    }
    if (gpu_jobs == 0)
        return;
    cJSON *room = bl_json_add_object(result, "room_for_neighbours");
    bl_json_add_number(room, "gpu_jobs", (double)gpu_jobs);
    add_census(room, "requested", &requested);
    add_census(room, "used", &used);
}
