#include "app/measure/resources.h"

#include <math.h>

#include "models/energy.h"
#include "sim/timeline.h"

typedef struct period {
    bl_time start, end;
} period;

static double overlap(period a, bl_time start, bl_time end)
{
    bl_time length = BL_MIN(a.end, end) - BL_MAX(a.start, start);
    return length > 0 ? (double)length : 0;
}

/* NaN if the period is empty or there is no capacity. */
static double share_of(double used, double capacity, period during)
{
    return capacity > 0 && during.end > during.start
               ? used / (capacity * (double)(during.end - during.start))
               : (double)NAN;
}

static period whole_run(const bl_subject *subject, const bl_schedule *schedule)
{
    period whole = {BL_NEVER, 0};
    for (size_t i = 0; i < schedule->count; i++)
        if (bl_outcome_ran(&schedule->outcomes[i])) {
            whole.start = BL_MIN(whole.start, subject->setup.jobs[i].submit);
            whole.end = BL_MAX(whole.end, schedule->outcomes[i].end);
        }
    whole.start = BL_MAX(whole.start, subject->setup.begin);
    return whole;
}

static period trimmed(const bl_subject *subject, period whole)
{
    size_t first = subject->measured.first, end = first + subject->measured.count;
    return (period){first > 0 ? subject->setup.jobs[first].eligible : whole.start,
                    end < subject->setup.job_count ? subject->setup.jobs[end].eligible : whole.end};
}

static void add_utilization(const bl_subject *subject, const bl_schedule *schedule, period during,
                            cJSON *run)
{
    double cores = 0, memory = 0, gpus = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        const bl_job *job = &subject->setup.jobs[stint.job];
        double time = overlap(during, stint.start, stint.end);
        cores += time * job->cores;
        memory += time * (double)job->memory;
        gpus += time * job->gpus;
    }
    const bl_machine *machine = subject->setup.machine;
    cJSON *utilization = bl_json_add_object(run, "utilization");
    bl_json_add_number(utilization, "cores", share_of(cores, machine->cores, during));
    bl_json_add_number(utilization, "memory", share_of(memory, machine->memory, during));
    bl_json_add_number(utilization, "gpus", share_of(gpus, (double)machine->gpus, during));
}

static double kwh_used(const bl_machine *machine, const bl_schedule *schedule, period during)
{
    if (!bl_machine_has_power(machine) || !schedule->placements || during.end <= during.start)
        return (double)NAN;
    double energy = bl_machine_idle_watts(machine) * (double)(during.end - during.start);
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        energy +=
            bl_stint_draw(machine, schedule, stint).added * overlap(during, stint.start, stint.end);
    }
    return bl_kwh(energy);
}

static void add_energy(const bl_subject *subject, const bl_schedule *schedule, period during,
                       cJSON *run)
{
    double kwh = kwh_used(subject->setup.machine, schedule, during);
    cJSON *energy = bl_json_add_object(run, "energy");
    bl_json_add_number(energy, "kwh", kwh);
    if (subject->electricity_price > 0)
        bl_json_add_number(energy, "cost", kwh * subject->electricity_price);
}

/* Each job's whole wait goes to the obstacle that it met on arrival. */
static void add_obstacles(const bl_subject *subject, const bl_schedule *schedule, cJSON *run)
{
    static const bl_obstacle listed[] = {BL_LACKS_CORES, BL_LACKS_MEMORY, BL_LACKS_GPUS,
                                         BL_OUTRANKED};
    static const char *const keys[] = {[BL_LACKS_CORES] = "cores",
                                       [BL_LACKS_MEMORY] = "memory",
                                       [BL_LACKS_GPUS] = "gpus",
                                       [BL_OUTRANKED] = "policy"};
    double waited[BL_LACKS + BL_FIRST_EXTRA] = {0}, total = 0, deferred = 0;
    size_t deferred_jobs = 0;
    for (size_t i = subject->measured.first; i < subject->measured.first + subject->measured.count;
         i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        if (!bl_outcome_ran(outcome))
            continue;
        waited[outcome->obstacle] += (double)(outcome->start - outcome->arrival);
        if (outcome->arrival > subject->setup.jobs[i].eligible) {
            deferred += bl_seconds(outcome->arrival - subject->setup.jobs[i].eligible);
            deferred_jobs++;
        }
    }
    for (size_t o = 0; o < BL_COUNT(listed); o++)
        total += waited[listed[o]];
    cJSON *object = bl_json_add_object(run, "held_up_by");
    for (size_t o = 0; o < BL_COUNT(listed); o++)
        bl_json_add_number(object, keys[listed[o]],
                           total > 0 ? waited[listed[o]] / total : (double)NAN);
    object = bl_json_add_object(run, "deferred");
    bl_json_add_number(object, "jobs", (double)deferred_jobs);
    bl_json_add_number(object, "mean_delay",
                       deferred_jobs ? deferred / (double)deferred_jobs : (double)NAN);
}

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
    period during;
    bl_resources least;
    double for_cores, for_memory; /* GPU-milliseconds */
} stranding;

static void account_for_node(stranding *self, const bl_resources *each, gpu_node *node, bl_time now)
{
    double idle = (each->gpus - node->used.gpus) * overlap(self->during, node->since, now);
    if (node->used.cores > 0 && each->cores - node->used.cores < self->least.cores)
        self->for_cores += idle;
    else if (node->used.cores > 0 && each->memory > 0 &&
             each->memory - node->used.memory < self->least.memory)
        self->for_memory += idle;
    node->since = now;
}

static bool add_stranded_gpus(const bl_subject *subject, const bl_schedule *schedule, period during,
                              cJSON *run, bl_error *error)
{
    const bl_machine *machine = subject->setup.machine;
    stranding self = {.during = during, .least = least_beside_a_gpu(subject)};
    bl_timeline timeline = {0};
    gpu_node *nodes = bl_alloc((size_t)machine->nodes, sizeof *nodes, error);
    bool ok = nodes && bl_timeline_init(&timeline, schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        bl_stint stint = bl_schedule_stint(schedule, timeline.items[i].stint);
        int32_t sign = timeline.items[i].starts ? 1 : -1;
        for (size_t s = stint.allotments.first; s < stint.allotments.first + stint.allotments.count;
             s++) {
            const bl_allotment *share = &schedule->allotments.items[s];
            const bl_resources *each = &bl_machine_group_of(machine, share->node)->each;
            gpu_node *node = &nodes[share->node];
            if (each->gpus == 0)
                continue;
            account_for_node(&self, each, node, timeline.items[i].time);
            node->used.cores +=
                sign * (bl_job_is_exclusive(&subject->setup, &subject->setup.jobs[stint.job])
                            ? each->cores
                            : share->amount.cores);
            node->used.gpus += sign * share->amount.gpus;
            node->used.memory += sign * share->amount.memory;
        }
    }
    cJSON *object = bl_json_add_object(run, "stranded_gpus");
    bl_json_add_number(object, "total",
                       share_of(self.for_cores + self.for_memory, (double)machine->gpus, during));
    bl_json_add_number(object, "cores", share_of(self.for_cores, (double)machine->gpus, during));
    bl_json_add_number(object, "memory", share_of(self.for_memory, (double)machine->gpus, during));
    free(timeline.items);
    free(nodes);
    return ok;
}

bool bl_add_resource_figures(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                             bl_error *error)
{
    period whole = whole_run(subject, schedule), during = trimmed(subject, whole);
    bl_json_add_number(run, "makespan",
                       whole.end > whole.start ? bl_seconds(whole.end - whole.start) : (double)NAN);
    add_utilization(subject, schedule, during, run);
    add_energy(subject, schedule, during, run);
    add_obstacles(subject, schedule, run);
    return subject->setup.machine->gpus == 0 || !schedule->placements ||
           add_stranded_gpus(subject, schedule, during, run, error);
}
