#include "policies/slurm/nodes/occupancy.h"

static bool init_counters(bl_occupancy *self, const bl_surroundings *site, bl_error *error)
{
    const bl_machine *machine = self->machine;
    size_t nodes = (size_t)machine->nodes, queues = bl_names_count(&site->names->queues);
    if (!(self->extras_used = bl_alloc(machine->extras.count, sizeof(int32_t *), error)) ||
        !(self->queue_cores = bl_alloc(queues, sizeof(int32_t *), error)))
        return false;
    self->queue_count = queues;
    for (size_t e = 0; e < machine->extras.count; e++)
        if (machine->extras.items[e].type->scope == BL_ON_NODES &&
            !(self->extras_used[e] = bl_alloc(nodes, sizeof(int32_t), error)))
            return false;
    for (size_t q = 0; q < queues; q++)
        if (site->queues[q].max_cores_per_node > 0 &&
            !(self->queue_cores[q] = bl_alloc(nodes, sizeof(int32_t), error)))
            return false;
    return true;
}

static bool make_room_for_crowds(bl_occupancy *self, bl_error *error)
{
    const bl_machine *machine = self->machine;
    for (size_t q = 0; q < machine->queues.count; q++)
        self->has_overlaps |= machine->queues.items[q].jobs_per_core > 1;
    return !self->has_overlaps ||
           (self->crowds = bl_alloc((size_t)machine->nodes, sizeof(bl_crowd), error));
}

bool bl_occupancy_init(bl_occupancy *self, const bl_surroundings *site, bool suspends,
                       bl_error *error)
{
    const bl_machine *machine = site->machine;
    size_t nodes = (size_t)machine->nodes, words = bl_bits_words(machine->nodes);
    *self = (bl_occupancy){.machine = machine,
                           .has_overlaps = suspends,
                           .idle = bl_alloc(words, sizeof(bl_bits), error),
                           .roomy = bl_alloc(words, sizeof(bl_bits), error),
                           .free = bl_alloc(nodes, sizeof(bl_resources), error),
                           .group = bl_alloc(nodes, sizeof(uint32_t), error)};
    if (!self->idle || !self->roomy || !self->free || !self->group)
        return false;
    bl_bits_put_range(self->idle, 0, machine->nodes, true);
    for (uint32_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        for (int32_t node = group->first; node < group->first + group->count; node++) {
            self->free[node] = group->each;
            self->group[node] = g;
        }
    }
    return init_counters(self, site, error) && (suspends || make_room_for_crowds(self, error));
}

void bl_occupancy_free(bl_occupancy *self)
{
    for (size_t e = 0; self->extras_used && e < self->machine->extras.count; e++)
        free(self->extras_used[e]);
    for (size_t q = 0; q < self->queue_count; q++)
        free(self->queue_cores[q]);
    free(self->extras_used);
    free(self->queue_cores);
    free(self->crowds);
    free(self->idle);
    free(self->roomy);
    free(self->free);
    free(self->group);
}

static void take(bl_occupancy *self, int32_t node, const bl_resources *each, bl_resources amount)
{
    bl_resources *free = &self->free[node];
    free->cores -= amount.cores;
    free->gpus -= amount.gpus;
    free->memory -= amount.memory;
    bool is_idle =
        free->cores == each->cores && free->gpus == each->gpus && free->memory == each->memory;
    bl_bits_put(self->idle, node, is_idle);
    bl_bits_put(self->roomy, node, !is_idle && free->cores > 0);
}

void bl_occupancy_count(bl_occupancy *self, const bl_resident *resident, const bl_kind *kind,
                        int sign, bool only_cores)
{
    int32_t *queue_cores = self->queue_cores[resident->job->queue];
    int all = only_cores ? 0 : sign;
    for (size_t i = 0; i < resident->parcel_count; i++) {
        const bl_parcel *parcel = &resident->parcels[i];
        const bl_resources *each = bl_occupancy_capacity(self, parcel->node);
        int32_t cores = resident->has_whole_nodes ? each->cores : parcel->amount.cores;
        if (cores == each->cores && !self->has_overlaps) {
            bl_bits_put_range(self->idle, parcel->node, parcel->count, sign < 0);
            continue;
        }
        bl_resources amount = {sign * cores, all * parcel->amount.gpus,
                               all * parcel->amount.memory};
        for (int32_t node = parcel->node; node < parcel->node + parcel->count; node++) {
            take(self, node, each, amount);
            if (kind->crowding > 1)
                self->crowds[node] = (bl_crowd){self->crowds[node].jobs + sign, kind->crowding};
            if (queue_cores)
                queue_cores[node] += amount.cores;
            for (size_t e = 0; e < kind->on_nodes.count; e++)
                self->extras_used[kind->on_nodes.items[e].resource - BL_FIRST_EXTRA][node] +=
                    all * kind->on_nodes.items[e].amount;
        }
    }
}

void bl_occupancy_count_parcel(bl_occupancy *self, const bl_parcel *parcel, int sign)
{
    const bl_resources *each = bl_occupancy_capacity(self, parcel->node), *amount = &parcel->amount;
    if (amount->cores == each->cores)
        bl_bits_put_range(self->idle, parcel->node, parcel->count, sign < 0);
    else
        take(self, parcel->node, each,
             (bl_resources){sign * amount->cores, sign * amount->gpus, sign * amount->memory});
}

static bool has_extras_free(const bl_occupancy *self, const bl_kind *kind, int32_t node)
{
    const bl_node_group *group = &self->machine->groups.items[self->group[node]];
    for (size_t e = 0; e < kind->on_nodes.count; e++) {
        bl_extra need = kind->on_nodes.items[e];
        if (self->extras_used[need.resource - BL_FIRST_EXTRA][node] + (int64_t)need.amount >
            bl_group_amount(group, need.resource))
            return false;
    }
    return true;
}

/* The idle nodes of one group that have been met in a row, and not yet offered. */
typedef struct idle_run {
    size_t place;
    bl_resources each;
    int32_t first, count;
} idle_run;

static void offer_run(bl_selector *selector, idle_run *run)
{
    if (run->count > 0)
        bl_selector_offer(selector, run->place, run->first, run->count, &run->each);
    run->count = 0;
}

static bool may_join(const bl_occupancy *self, const bl_kind *kind, int32_t node)
{
    return !self->crowds || bl_bits_has(self->idle, node) ||
           (self->crowds[node].jobs ? self->crowds[node].crowding : 1) == kind->crowding;
}

static void offer_node(const bl_occupancy *self, bl_selector *selector, size_t place,
                       const int32_t *queue_cores, int32_t node, bl_resources free)
{
    const bl_kind *kind = selector->kind;
    if (queue_cores)
        free.cores = BL_MIN(free.cores, kind->rules->max_cores_per_node - queue_cores[node]);
    if (free.cores >= selector->layout->least.cores && has_extras_free(self, kind, node) &&
        may_join(self, kind, node))
        bl_selector_offer(selector, place, node, 1, &free);
}

/* Those of the nodes in one word of a set that have `least` free. */
static bl_bits those_with(const bl_occupancy *self, int32_t word, bl_bits nodes, bl_resources least)
{
    bl_bits kept = 0;
    for (const bl_resources *free = self->free + (ptrdiff_t)64 * word; nodes; nodes &= nodes - 1) {
        int bit = __builtin_ctzll(nodes);
        kept |= (bl_bits)bl_occupancy_may_serve(&free[bit], &least) << bit;
    }
    return kept;
}

static void offer_group(const bl_occupancy *self, bl_selector *selector, size_t place,
                        const int32_t *queue_cores, const bl_bits *allowed, bool if_empty)
{
    const bl_kind *kind = selector->kind;
    const bl_node_group *group = &self->machine->groups.items[kind->groups.items[place]];
    idle_run run = {.place = place, .each = group->each};
    if (queue_cores)
        run.each.cores = BL_MIN(run.each.cores, kind->rules->max_cores_per_node);
    /* A node that looks idle may yet have a suspended job's extras on it. */
    bool one_by_one = self->has_overlaps && kind->on_nodes.count > 0 && !if_empty;
    bl_resources least = bl_layout_least_on(selector->layout, &group->each);
    bool shares = self->has_overlaps || !selector->layout->whole_nodes;
    for (int32_t end = group->first + group->count, word = group->first >> 6; word <= end >> 6;
         word++) {
        if (!if_empty && !(allowed[word] & (self->idle[word] | self->roomy[word])))
            continue;
        bl_bits open = allowed[word] & bl_bits_part(word, group->first, end);
        bl_bits idle = if_empty ? open : open & self->idle[word];
        bl_bits left =
            idle | (shares ? those_with(self, word, open & self->roomy[word], least) : 0);
        idle = one_by_one ? 0 : idle;
        if (idle == ~0ULL && run.first + run.count == 64 * word) {
            run.count += 64;
            continue;
        }
        while (left) {
            int32_t bit = __builtin_ctzll(left), node = 64 * word + bit;
            bl_bits others = ~(idle >> bit);
            int32_t count = others ? __builtin_ctzll(others) : 64;
            if (count == 0 || node != run.first + run.count)
                offer_run(selector, &run);
            if (count == 0)
                offer_node(self, selector, place, queue_cores, node, self->free[node]);
            run.first = run.count ? run.first : node;
            run.count += count;
            left &= ~bl_bits_part(word, node, node + BL_MAX(count, 1));
        }
    }
    offer_run(selector, &run);
}

void bl_occupancy_offer(const bl_occupancy *self, bl_selector *selector, uint32_t queue,
                        const bl_bits *allowed, bool if_empty)
{
    for (size_t place = 0; place < selector->kind->groups.count; place++)
        offer_group(self, selector, place, self->queue_cores[queue], allowed, if_empty);
}

void bl_occupancy_offer_shared(const bl_occupancy *self, bl_selector *selector, uint32_t queue,
                               const bl_bits *allowed)
{
    const bl_kind *kind = selector->kind;
    for (size_t place = 0; place < kind->groups.count; place++) {
        const bl_node_group *group = &self->machine->groups.items[kind->groups.items[place]];
        int64_t overdraft = (int64_t)(kind->crowding - 1) * group->each.cores;
        for (int32_t node = group->first; node < group->first + group->count; node++) {
            bl_resources free = self->free[node];
            free.cores = (int32_t)BL_MIN(free.cores + overdraft, group->each.cores);
            if (bl_bits_has(allowed, node))
                offer_node(self, selector, place, self->queue_cores[queue], node, free);
        }
    }
}
