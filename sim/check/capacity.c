/* Jobs never hold more than the machine has, nor anything that is not theirs to hold. */
#include "base/radix.h"
#include "base/units.h"
#include "sim/check/levels.h"
#include "sim/check/rules.h"
#include "sim/gpus/gpu_types.h"
#include "sim/timeline.h"

/* A node's tenants are counted in parts of it: one for a job that shares, and all for one that does
 * not. There are more parts than there can be jobs. */
static const int64_t PARTS_OF_NODE = INT64_C(1) << 32;

/* Cores are counted in parts too, since one may be oversubscribed. */
static int64_t parts_of(uint32_t resource, int64_t amount, int32_t crowding)
{
    return resource == BL_CORES ? (amount << 20) / crowding : amount;
}

typedef struct coming_outage {
    bl_time start;
    const bl_outage *outage;
} coming_outage;

/* What is in use as the schedule is replayed. */
typedef struct usage {
    const bl_setup *setup;
    const bl_schedule *schedule;
    uint32_t resources;
    int64_t *of_machine; /* by resource */
    bl_levels *excess;   /* by resource on nodes: what each node's jobs hold, less what it has */
    uint32_t columns;    /* of that array: up to the last resource that is on nodes */
    bl_levels tenants;
    coming_outage *outages; /* in order of start */
    size_t outages_over;    /* how many of the first have been seen to be over */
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
 * raise the number of nodes. A power cap may hand any job to a selector. */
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
                    !job->wishes && !job->features && !setup->power_cap &&
                    !bl_most_gpus_on_a_node(setup->machine, stint->extras);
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
    int32_t next_unused = 0, most_gpus = bl_most_gpus_on_a_node(machine, stint->extras);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        if (parcel->node < next_unused || parcel->count < 1 ||
            parcel->count > group->first + group->count - parcel->node ||
            (self->schedule->oversubscribes && parcel->amount.cores > group->each.cores) ||
            !bl_job_may_use(setup, job, &setup->queues[stint->queue],
                            (size_t)(group - machine->groups.items)))
            return bl_fail(error, "it is on node %d, which it may not use", parcel->node);
        if (most_gpus > 0 && parcel->amount.gpus > most_gpus)
            return bl_fail(error, "it has GPUs of the wrong type on node %d", parcel->node);
        next_unused = parcel->node + parcel->count;
    }
    return adds_up(self, stint, parcels) ||
           bl_fail(error, "its nodes do not add up to its request");
}

/* The outages that meet [from, until) are those from `outages_over` up to the place returned.
 * `from` must not go back from one call to the next. */
static size_t find_outages(usage *self, bl_time from, bl_time until)
{
    size_t end = self->outages_over;
    while (end < self->setup->machine->outages.count && self->outages[end].start < until)
        end++;
    size_t first = end;
    for (size_t i = end; i-- > self->outages_over;)
        if (self->outages[i].outage->end > from)
            self->outages[--first] = self->outages[i];
    self->outages_over = first;
    return end;
}

/* No job starts in an outage. It may run into a drain, and into an announced outage if it outlives
 * its plan, which counts as a disturbance. */
static bool check_outages(usage *self, const bl_stint *stint, bl_parcels parcels, bl_error *error)
{
    const bl_job *job = &self->setup->jobs[stint->job];
    size_t end = find_outages(self, stint->start, stint->end);
    for (size_t o = self->outages_over; o < end; o++) {
        const bl_outage *outage = self->outages[o].outage;
        bool may_run_into = self->schedule->disturbances > 0 && outage->onset != BL_CRASH;
        if ((may_run_into && outage->start > stint->start - stint->boot) ||
            bl_job_is_admitted(self->setup, job, stint->queue, outage))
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

static void apply_to_parcel(usage *self, const bl_stint *stint, const bl_parcel *parcel,
                            int64_t sign)
{
    const bl_setup *setup = self->setup;
    size_t first = (size_t)parcel->node, count = (size_t)parcel->count;
    const bl_job *job = &setup->jobs[stint->job];
    int32_t crowding =
        self->schedule->oversubscribes ? bl_job_crowding_in(setup, job, stint->queue) : 1;
    bool is_unlimited = bl_machine_group_of(setup->machine, parcel->node)->each.memory == 0;
    for (uint32_t r = 0; r < BL_FIRST_EXTRA; r++)
        if (r != BL_MEMORY || !is_unlimited)
            bl_levels_raise(&self->excess[r], first, count,
                            sign * parts_of(r, bl_resources_get(&parcel->amount, r), crowding));
    for (size_t i = 0; i < stint->extras.count; i++) {
        bl_extra extra = stint->extras.items[i];
        if (is_on_nodes(setup->machine, extra.resource))
            bl_levels_raise(&self->excess[extra.resource], first, count, sign * extra.amount);
    }
    bool is_alone = bl_stint_is_exclusive(setup, self->schedule, stint);
    bl_levels_raise(&self->tenants, first, count, sign * (is_alone ? PARTS_OF_NODE / crowding : 1));
}

static bool check_nodes(const usage *self, bl_time now, bl_error *error)
{
    const bl_machine *machine = self->setup->machine;
    for (uint32_t r = 0; r < self->columns; r++) {
        size_t node =
            self->excess[r].spans ? bl_levels_first_over(&self->excess[r], 0) : BL_NO_PLACE;
        if (node != BL_NO_PLACE)
            return bl_fail(error, "its start at %s s exceeds the %s of node %zu",
                           bl_exact_seconds(now).text, bl_machine_resource(machine, r).name, node);
    }
    size_t crowded = bl_levels_first_over(&self->tenants, PARTS_OF_NODE);
    return crowded == BL_NO_PLACE ||
           bl_fail(error, "its start at %s s puts two jobs on node %zu, which one must have alone",
                   bl_exact_seconds(now).text, crowded);
}

static bool apply_to_nodes(usage *self, const bl_stint *stint, int32_t sign, bl_error *error)
{
    bl_parcels parcels = bl_schedule_parcels(self->schedule, stint->placed);
    if (sign > 0 && (!check_parcels(self, stint, parcels, error) ||
                     !check_outages(self, stint, parcels, error)))
        return false;
    BL_EACH_PARCEL (parcel, parcels)
        apply_to_parcel(self, stint, parcel, sign);
    return sign < 0 || check_nodes(self, stint->start, error);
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
static int64_t most_out(usage *self, bl_time from, bl_time until)
{
    int64_t most = 0;
    size_t end = from < until ? find_outages(self, from, until) : 0;
    for (size_t i = self->outages_over; i < end; i++) {
        bl_time instant = BL_MAX(from, self->outages[i].start);
        int64_t out = 0;
        for (size_t o = self->outages_over; o <= i; o++)
            if (instant < self->outages[o].outage->end)
                out += self->outages[o].outage->count;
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
    int64_t out = most_out(self, change->time, until);
    return *busy + out <= machine->cores || bl_fail(error, "at %s s it exceeds the machine's cores",
                                                    bl_exact_seconds(change->time).text);
}

static bool stock_nodes(usage *self, bl_error *error)
{
    const bl_machine *machine = self->setup->machine;
    for (uint32_t r = 0; r < self->resources; r++) {
        if (!is_on_nodes(machine, r))
            continue;
        self->columns = r + 1;
        if (!bl_levels_init(&self->excess[r], (size_t)machine->nodes, error))
            return false;
        for (size_t g = 0; g < machine->groups.count; g++) {
            const bl_node_group *group = &machine->groups.items[g];
            bl_levels_raise(&self->excess[r], (size_t)group->first, (size_t)group->count,
                            -parts_of(r, bl_group_amount(group, r), 1));
        }
    }
    return bl_levels_init(&self->tenants, (size_t)machine->nodes, error);
}

static bool usage_init(usage *self, bl_error *error)
{
    const bl_machine *machine = self->setup->machine;
    self->resources = bl_machine_resource_count(machine);
    self->of_machine = bl_alloc(self->resources, sizeof *self->of_machine, error);
    self->excess = bl_alloc(self->resources, sizeof *self->excess, error);
    self->outages = bl_alloc(machine->outages.count, sizeof *self->outages, error);
    if (!self->of_machine || !self->excess || !self->outages)
        return false;
    for (size_t i = 0; i < machine->outages.count; i++)
        self->outages[i] =
            (coming_outage){machine->outages.items[i].start, &machine->outages.items[i]};
    return bl_sort_by_key(self->outages, machine->outages.count, sizeof *self->outages, error) &&
           (bl_machine_is_pool(machine) || stock_nodes(self, error));
}

static void usage_free(usage *self)
{
    for (uint32_t r = 0; r < self->columns; r++)
        free(self->excess[r].spans);
    free(self->excess);
    free(self->tenants.spans);
    free(self->of_machine);
    free(self->outages);
}

bool bl_check_capacity(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    usage self = {.setup = setup, .schedule = schedule};
    bl_timeline timeline = {0};
    bool ok = usage_init(&self, error) && bl_timeline_init(&timeline, schedule, error);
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
    usage_free(&self);
    return ok;
}
