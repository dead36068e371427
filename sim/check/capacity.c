/* Jobs never hold more than the machine has, nor anything that is not theirs to hold. */
#include "base/units.h"
#include "sim/check/rules.h"
#include "sim/timeline.h"

/* What is in use as the schedule is replayed. */
typedef struct usage {
    const bl_setup *setup;
    const bl_schedule *schedule;
    uint32_t resources;
    int64_t *of_machine; /* by resource */
    int64_t *of_nodes;   /* by node, then by resource; only those on nodes count */
    uint32_t columns;    /* of that table: up to the last resource that is on nodes */

    struct tenants {
        int32_t all, exclusive;
    } * tenants; /* by node */
} usage;

static bool is_among_its_queues(const bl_setup *setup, const bl_job *job, bl_name queue)
{
    const bl_wishes *wishes = bl_job_wishes(setup->names, job);
    for (size_t i = 0; i < BL_QUEUE_CHOICES_MAX && wishes->queues[i]; i++)
        if (wishes->queues[i] == queue)
            return true;
    return queue == job->queue;
}

/* An even split gives a job just what it asks for. A selector may round that up, and a queue may
 * raise the number of nodes. */
static bool adds_up(const usage *self, const bl_stint *stint, bl_parcels parcels)
{
    const bl_setup *setup = self->setup;
    const bl_job asked = bl_job_as_asked(setup->names, &setup->jobs[stint->job]), *job = &asked;
    const bl_wishes *wishes = bl_job_wishes(setup->names, job);
    int64_t count = bl_parcels_nodes(&parcels), raised = setup->queues[stint->queue].min_nodes;
    int32_t named = BL_MIN(bl_named_nodes(self->schedule, job), job->cores);
    int64_t fewest = wishes->min_nodes ? wishes->min_nodes : named,
            most = wishes->min_nodes ? wishes->max_nodes : named;
    bool is_split = !self->schedule->has_free_layouts && setup->selection == BL_FIRST_FIT &&
                    !job->wishes && !job->features;
    bool whole = count == stint->placed.nodes && count >= fewest &&
                 (most == 0 || count <= BL_MAX(most, raised));
    for (uint32_t r = 0; r < BL_FIRST_EXTRA; r++) {
        int64_t excess = -bl_job_amount(NULL, job, r);
        BL_EACH_PARCEL (parcel, parcels)
            excess += parcel->count * bl_resources_get(&parcel->amount, r);
        whole &= excess >= 0 && (!is_split || excess <= (named ? 0 : count - 1));
    }
    return whole;
}

static bool check_parcels(const usage *self, const bl_stint *stint, bl_parcels parcels,
                          bl_error *error)
{
    const bl_setup *setup = self->setup;
    const bl_machine *machine = setup->machine;
    const bl_job *job = &setup->jobs[stint->job];
    if (!is_among_its_queues(setup, job, stint->queue))
        return bl_fail(error, "it runs in a queue that it did not ask for");
    int32_t next_unused = 0;
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        if (parcel->node < next_unused || parcel->count < 1 ||
            parcel->count > group->first + group->count - parcel->node ||
            !bl_job_may_use(setup, job, &setup->queues[stint->queue],
                            (size_t)(group - machine->groups.items)))
            return bl_fail(error, "it is on node %d, which it may not use", parcel->node);
        next_unused = parcel->node + parcel->count;
    }
    return adds_up(self, stint, parcels) ||
           bl_fail(error, "its nodes do not add up to its request");
}

/* No job starts in an outage. It may run into a drain, and into an announced outage if it outlives
 * its plan, which counts as a disturbance. */
static bool check_outages(const bl_setup *setup, bool is_disturbed, const bl_job *job,
                          const bl_stint *stint, bl_parcels parcels, bl_error *error)
{
    for (size_t o = 0; o < setup->machine->outages.count; o++) {
        const bl_outage *outage = &setup->machine->outages.items[o];
        bool may_run_into = is_disturbed && outage->onset != BL_CRASH;
        if (outage->start >= (may_run_into ? stint->start + 1 : stint->end) ||
            stint->start >= outage->end || bl_job_is_admitted(setup, job, stint->queue, outage))
            continue;
        BL_EACH_PARCEL (parcel, parcels)
            if (parcel->node < outage->first + outage->count &&
                outage->first < parcel->node + parcel->count)
                return bl_fail(error, "it is on node %d during an outage or another's reservation",
                               BL_MAX(parcel->node, outage->first));
    }
    return true;
}

static bool is_on_nodes(const bl_machine *machine, uint32_t resource)
{
    return resource < BL_FIRST_EXTRA ||
           machine->extras.items[resource - BL_FIRST_EXTRA].type->scope == BL_ON_NODES;
}

static bool apply_to_node(usage *self, const bl_stint *stint, int32_t node,
                          const bl_resources *amount, int32_t sign, bl_error *error)
{
    const bl_machine *machine = self->setup->machine;
    const bl_node_group *group = bl_machine_group_of(machine, node);
    int64_t *used = &self->of_nodes[(size_t)node * self->columns];
    for (uint32_t r = 0; r < self->columns; r++) {
        used[r] += sign * (r < BL_FIRST_EXTRA ? bl_resources_get(amount, r)
                                              : bl_extra_list_get(stint->extras, r));
        bool is_unlimited = r == BL_MEMORY && group->each.memory == 0;
        if (is_on_nodes(machine, r) && !is_unlimited && used[r] > bl_group_amount(group, r))
            return bl_fail(error, "its start at %s s exceeds the %s of node %d",
                           bl_exact_seconds(stint->start).text,
                           bl_machine_resource(machine, r).name, node);
    }
    struct tenants *tenants = &self->tenants[node];
    tenants->all += sign;
    tenants->exclusive +=
        sign * bl_job_is_exclusive_in(self->setup, &self->setup->jobs[stint->job], stint->queue);
    return tenants->exclusive == 0 || tenants->all == 1 ||
           bl_fail(error, "its start at %s s puts two jobs on node %d, which one must have alone",
                   bl_exact_seconds(stint->start).text, node);
}

static bool apply_to_nodes(usage *self, const bl_stint *stint, int32_t sign, bl_error *error)
{
    const bl_setup *setup = self->setup;
    const bl_job *job = &setup->jobs[stint->job];
    bl_parcels parcels = bl_schedule_parcels(self->schedule, stint->placed);
    bool is_disturbed = self->schedule->disturbances > 0;
    if (sign > 0 && (!check_parcels(self, stint, parcels, error) ||
                     !check_outages(setup, is_disturbed, job, stint, parcels, error)))
        return false;
    BL_EACH_NODE (node, parcel, parcels)
        if (!apply_to_node(self, stint, node, &parcel->amount, sign, error))
            return false;
    return true;
}

static bool apply_machine_wide(usage *self, const bl_stint *stint, int32_t sign, bl_error *error)
{
    for (size_t i = 0; i < stint->extras.count; i++) {
        bl_extra extra = stint->extras.items[i];
        bl_resource row = bl_machine_resource(self->setup->machine, extra.resource);
        self->of_machine[extra.resource] += sign * extra.amount;
        if (row.type->scope == BL_MACHINE_WIDE &&
            (double)self->of_machine[extra.resource] > row.total)
            return bl_fail(error, "at %s s it exceeds the machine's %s",
                           bl_exact_seconds(stint->start).text, row.name);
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

/* A stint that starts also ends, so while any is running there is a change after this one. */
static bool apply_to_pool(usage *self, const bl_stint *stint, const bl_change *change,
                          bl_error *error)
{
    const bl_machine *machine = self->setup->machine;
    int64_t *busy = &self->of_machine[BL_CORES];
    *busy += change->starts ? stint->amount.cores : -stint->amount.cores;
    if (*busy == 0)
        return true;
    /* After a disturbance jobs may have run into an outage, but none may start in excess of it. */
    bl_time until = self->schedule->disturbances ? change->time + change->starts : change[1].time;
    int64_t out = most_out(machine, change->time, until);
    return *busy + out <= machine->cores || bl_fail(error, "at %s s it exceeds the machine's cores",
                                                    bl_exact_seconds(change->time).text);
}

bool bl_check_capacity(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    size_t nodes = (size_t)machine->nodes;
    usage self = {setup, schedule, .resources = bl_machine_resource_count(machine)};
    for (uint32_t r = 0; r < self.resources; r++)
        self.columns = is_on_nodes(machine, r) ? r + 1 : self.columns;
    self.of_machine = bl_alloc(self.resources, sizeof(int64_t), error);
    self.of_nodes = bl_alloc(nodes * self.columns, sizeof(int64_t), error);
    self.tenants = bl_alloc(nodes, sizeof *self.tenants, error);
    bl_timeline timeline = {0};
    bool ok = self.of_machine && self.of_nodes && self.tenants &&
              bl_timeline_init(&timeline, schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        const bl_change *change = &timeline.items[i];
        bl_stint stint = bl_schedule_stint(schedule, change->stint);
        int32_t sign = change->starts ? 1 : -1;
        ok = (apply_machine_wide(&self, &stint, sign, error) &&
              (bl_machine_is_pool(machine) ? apply_to_pool(&self, &stint, change, error)
                                           : apply_to_nodes(&self, &stint, sign, error))) ||
             bl_check_blame(setup, stint.job, error);
    }
    free(timeline.items);
    free(self.of_machine);
    free(self.of_nodes);
    free(self.tenants);
    return ok;
}
