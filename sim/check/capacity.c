/* Jobs never hold more than the machine has, nor anything that is not theirs to hold. */
#include <string.h>

#include "base/units.h"
#include "sim/check/rules.h"
#include "sim/timeline.h"

typedef struct node_use {
    int64_t cores, gpus, memory;
    int32_t jobs, exclusive_jobs;
} node_use;

static bool check_allotments(const bl_setup *setup, const bl_job *job,
                             const bl_allotment *allotments, size_t count, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    const char *features = bl_names_text(&setup->names->features, job->features);
    node_use sum = {0};
    for (size_t i = 0; i < count; i++) {
        int32_t node = allotments[i].node;
        if (node < 0 || node >= machine->nodes || (i > 0 && node <= allotments[i - 1].node) ||
            !bl_machine_admits(machine,
                               (size_t)(bl_machine_group_of(machine, node) - machine->groups.items),
                               &setup->queues[job->queue], features))
            return bl_fail(error, "it is on node %d, which it may not use", node);
        sum.cores += allotments[i].amount.cores;
        sum.gpus += allotments[i].amount.gpus;
        sum.memory += allotments[i].amount.memory;
    }
    int64_t rounding = job->nodes ? 0 : (int64_t)count - 1;
    const int64_t excess[] = {sum.cores - job->cores, sum.gpus - job->gpus,
                              sum.memory - job->memory};
    bool whole = true;
    for (size_t r = 0; r < BL_COUNT(excess); r++)
        whole &= excess[r] >= 0 && excess[r] <= rounding;
    return (whole && (job->nodes == 0 || count == (size_t)BL_MIN(job->nodes, job->cores))) ||
           bl_fail(error, "its nodes do not add up to its request");
}

static bool is_closed_to(const bl_setup *setup, const bl_outage *outage, const bl_job *job)
{
    if (outage->account &&
        strcmp(outage->account, bl_names_text(&setup->names->accounts, job->account)) != 0)
        return true;
    if (outage->queue &&
        strcmp(outage->queue, bl_names_text(&setup->names->queues, job->queue)) != 0)
        return true;
    return !outage->account && !outage->queue;
}

static bool check_outages(const bl_setup *setup, const bl_job *job, const bl_stint *stint,
                          const bl_allotment *allotments, bl_error *error)
{
    for (size_t o = 0; o < setup->machine->outages.count; o++) {
        const bl_outage *outage = &setup->machine->outages.items[o];
        if (outage->start >= stint->end || stint->start >= outage->end ||
            !is_closed_to(setup, outage, job))
            continue;
        for (size_t i = 0; i < stint->allotments.count; i++)
            if (allotments[i].node >= outage->first &&
                allotments[i].node - outage->first < outage->count)
                return bl_fail(error, "it is on node %d during an outage or another's reservation",
                               allotments[i].node);
    }
    return true;
}

static bool apply_to_nodes(const bl_setup *setup, const bl_schedule *schedule,
                           const bl_change *change, node_use *nodes, bl_error *error)
{
    bl_stint stint = bl_schedule_stint(schedule, change->stint);
    const bl_job *job = &setup->jobs[stint.job];
    const bl_allotment *allotments = schedule->allotments.items + stint.allotments.first;
    /* A job that outlives its plan may run into an outage. */
    if (change->starts &&
        (!check_allotments(setup, job, allotments, stint.allotments.count, error) ||
         (schedule->disturbances == 0 && !check_outages(setup, job, &stint, allotments, error))))
        return false;
    int32_t sign = change->starts ? 1 : -1;
    for (size_t i = 0; i < stint.allotments.count; i++) {
        node_use *use = &nodes[allotments[i].node];
        const bl_resources *each = &bl_machine_group_of(setup->machine, allotments[i].node)->each;
        use->cores += (int64_t)sign * allotments[i].amount.cores;
        use->gpus += (int64_t)sign * allotments[i].amount.gpus;
        use->memory += sign * allotments[i].amount.memory;
        use->jobs += sign;
        use->exclusive_jobs += sign * bl_job_is_exclusive(setup, job);
        if (use->cores > each->cores || use->gpus > each->gpus ||
            (each->memory && use->memory > each->memory) || (use->exclusive_jobs && use->jobs > 1))
            return bl_fail(error, "its start at %s s exceeds what node %d has",
                           bl_exact_seconds(change->time).text, allotments[i].node);
    }
    return true;
}

/* The most processors that are out at any instant of [from, until). */
static int64_t most_out(const bl_machine *machine, bl_time from, bl_time until)
{
    int64_t most = 0;
    for (size_t i = 0; i < machine->outages.count; i++) {
        bl_time instant = BL_MAX(from, machine->outages.items[i].start);
        int64_t out = 0;
        for (size_t o = 0;
             instant < BL_MIN(until, machine->outages.items[i].end) && o < machine->outages.count;
             o++)
            if (machine->outages.items[o].start <= instant &&
                instant < machine->outages.items[o].end)
                out += machine->outages.items[o].count;
        most = BL_MAX(most, out);
    }
    return most;
}

bool bl_check_capacity(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    bl_timeline timeline = {0};
    node_use *nodes = bl_alloc((size_t)machine->nodes, sizeof *nodes, error);
    bool ok = nodes && bl_timeline_init(&timeline, schedule, error);
    int64_t busy = 0;
    for (size_t i = 0; ok && i < timeline.count; i++) {
        const bl_change *change = &timeline.items[i];
        uint32_t job = bl_schedule_stint(schedule, change->stint).job;
        busy += change->starts ? setup->jobs[job].cores : -setup->jobs[job].cores;
        if (!bl_machine_is_pool(machine))
            ok = apply_to_nodes(setup, schedule, change, nodes, error);
        else if (busy > 0 &&
                 busy + (schedule->disturbances ? 0
                                                : most_out(machine, change->time, change[1].time)) >
                     machine->cores)
            ok = bl_fail(error, "at %s s it exceeds the machine's cores",
                         bl_exact_seconds(change->time).text);
        ok = ok || bl_check_blame(setup, job, error);
    }
    free(timeline.items);
    free(nodes);
    return ok;
}
