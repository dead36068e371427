/* GPUs that stand idle because other jobs hold their nodes' cores or memory. */
#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "sim/gpus/gpu_cuts.h"
#include "sim/timeline.h"

/* The least that any GPU job needs beside each of its GPUs. */
static bl_resources least_beside_a_gpu(const bl_subject *subject)
{
    bl_resources least = {.cores = INT32_MAX, .memory = INT64_MAX};
    for (size_t i = 0; i < subject->setup.job_count; i++) {
        const bl_job *job = &subject->setup.jobs[i];
        if (job->gpus > 0) {
            least.cores = BL_MIN(least.cores, BL_MAX(1, job->cores / job->gpus));
            least.memory = BL_MIN(least.memory, job->memory / job->gpus);
        }
    }
    return least.cores == INT32_MAX ? (bl_resources){.cores = 1} : least;
}

typedef struct gpu_node {
    bl_resources used;
    bl_time since;
} gpu_node;

typedef struct stranding {
    bl_period during;
    bl_resources least;
    double for_cores, for_memory; /* GPU-milliseconds */
} stranding;

/* Counts the time since the node last changed, before it changes again. */
static void account_for_node(stranding *self, const bl_node_group *group, gpu_node *node,
                             bl_time now)
{
    const bl_resources *each = &group->each;
    double idle = (each->gpus - node->used.gpus) * bl_overlap(self->during, node->since, now);
    idle *= (double)bl_group_physical_gpus(group) / each->gpus; /* a slice counts as the mean */
    if (node->used.cores > 0 && each->cores - node->used.cores < self->least.cores)
        self->for_cores += idle;
    else if (node->used.cores > 0 && each->memory > 0 &&
             each->memory - node->used.memory < self->least.memory)
        self->for_memory += idle;
    node->since = now;
}

/* A job that has whole nodes takes all their cores, however few it uses. */
static void apply_change(stranding *self, const bl_meter *meter, gpu_node *nodes, bl_change change)
{
    const bl_setup *setup = &meter->subject->setup;
    bl_stint stint = bl_schedule_stint(meter->schedule, change.stint);
    bool is_exclusive = bl_stint_is_exclusive(setup, meter->schedule, &stint);
    int32_t sign = change.starts ? 1 : -1;
    bl_parcels parcels = bl_schedule_parcels(meter->schedule, stint.placed);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(setup->machine, parcel->node);
        const bl_resources *each = &group->each;
        for (int32_t i = 0; each->gpus > 0 && i < parcel->count; i++) {
            gpu_node *node = &nodes[parcel->node + i];
            account_for_node(self, group, node, change.time);
            node->used.cores += sign * (is_exclusive ? each->cores : parcel->amount.cores);
            node->used.gpus += sign * parcel->amount.gpus;
            node->used.memory += sign * parcel->amount.memory;
        }
    }
}

bool bl_measure_stranding(const bl_meter *meter, bl_error *error)
{
    const bl_subject *subject = meter->subject;
    const bl_machine *machine = subject->setup.machine;
    if (machine->gpus == 0 || !meter->schedule->placements ||
        !bl_wants_part(meter, BL_PART_STRANDING))
        return true;
    bl_period during = bl_measured_period(subject, bl_whole_period(subject, meter->schedule));
    stranding self = {.during = during, .least = least_beside_a_gpu(subject)};
    bl_timeline timeline = {0};
    gpu_node *nodes = bl_alloc((size_t)machine->nodes, sizeof *nodes, error);
    bool ok = nodes && bl_timeline_init(&timeline, meter->schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++)
        apply_change(&self, meter, nodes, timeline.items[i]);
    double gpus = (double)bl_machine_physical_gpus(machine);
    bl_record_metric(meter, BL_METRIC_STRANDED,
                     bl_fraction_used(self.for_cores + self.for_memory, gpus, during));
    bl_record_metric(meter, BL_METRIC_STRANDED_BY_CORES,
                     bl_fraction_used(self.for_cores, gpus, during));
    bl_record_metric(meter, BL_METRIC_STRANDED_BY_MEMORY,
                     bl_fraction_used(self.for_memory, gpus, during));
    free(timeline.items);
    free(nodes);
    return ok;
}
