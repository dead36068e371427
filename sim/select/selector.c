#include "sim/select/selector.h"

#include "sim/select/methods.h"

/* An offer's weight has its nodes' state above this many bits, for their group and their GPUs. */
enum {
    STATE_SHIFT = 48
};

bool bl_selector_init(bl_selector *self, const bl_machine *machine, bl_error *error)
{
    size_t nodes = (size_t)machine->nodes;
    *self = (bl_selector){.machine = machine, .rows = bl_alloc(nodes, sizeof(bl_row), error)};
    return self->rows && bl_vec_reserve(&self->chosen, nodes, error) &&
           bl_vec_reserve(&self->offers, nodes, error) &&
           bl_vec_reserve(&self->required, nodes, error) &&
           bl_vec_reserve(&self->left, nodes, error) &&
           bl_vec_reserve(&self->picks, nodes, error) &&
           (machine->switches.count == 0 || (self->network = bl_network_create(machine, error)));
}

void bl_selector_free(bl_selector *self)
{
    free(self->chosen.items);
    free(self->offers.items);
    free(self->required.items);
    free(self->left.items);
    free(self->picks.items);
    free(self->rows);
    bl_network_destroy(self->network);
    *self = (bl_selector){0};
}

void bl_selector_begin(bl_selector *self, const bl_kind *kind, const bl_layout *layout)
{
    self->kind = kind;
    self->layout = layout;
    self->offers.count = self->required.count = 0;
    self->offered.nodes = self->offered.cores = self->offered.gpus = 0;
}

/* The free cores that the node's memory and grain leave to the job; 0 if it is of no use. */
static int32_t cores_on_offer(const bl_layout *layout, const bl_node_group *group,
                              const bl_resources *available)
{
    int64_t cores = available->cores;
    if (cores < layout->least.cores || available->gpus < layout->least.gpus ||
        (layout->whole_nodes && cores < group->each.cores))
        return 0;
    if (group->each.memory > 0) {
        if (available->memory < (layout->all_memory ? group->each.memory : layout->least.memory))
            return 0;
        if (!layout->all_memory && cores * layout->memory_per_core > available->memory)
            cores = available->memory / layout->memory_per_core;
    }
    return (int32_t)(group->grain > 1 ? cores - cores % group->grain : cores);
}

static void add_offer(bl_selector *self, bl_offers *to, bl_offer offer, int32_t node, int32_t count)
{
    if (count <= 0)
        return;
    offer.node = node;
    offer.count = count;
    to->items[to->count++] = offer;
    self->offered.nodes += count;
    self->offered.cores += (int64_t)count * offer.cores;
    self->offered.gpus += (int64_t)count * offer.gpus;
}

/* What counts as the size of a node that has `cores` for the job. With GRES that is no more than
 * the job's tasks could use there. Otherwise only --ntasks-per-node caps it, and not an even split
 * that is merely assumed. */
static int32_t compared_size(const bl_selector *self, int32_t cores)
{
    const bl_layout *layout = self->layout;
    bool has_gres = layout->least.gpus > 0 || layout->gpus > 0;
    if (!has_gres && self->compares_free_cores && layout->memory_per_core == 0)
        return cores;
    if (has_gres || (!self->compares_free_cores && self->kind->wishes->tasks_per_node > 0))
        cores = BL_MIN(cores, layout->most_cores);
    if (has_gres && !layout->whole_nodes && (layout->max_nodes == 1 || !self->compares_free_cores))
        cores = BL_MIN(cores, layout->cores);
    return cores - cores % layout->cores_per_task;
}

/* Among nodes of one weight, a job prefers those that have more of the GPUs that it could use. */
static uint64_t lack_of_gpus(const bl_layout *layout, int32_t free)
{
    int32_t of_use =
        layout->whole_nodes ? free : BL_MIN(free, BL_MAX(layout->gpus, layout->least.gpus));
    return layout->least.gpus ? 255U - (uint32_t)BL_MIN(of_use, 255) : 0;
}

void bl_selector_offer(bl_selector *self, size_t place, int32_t node, int32_t count,
                       const bl_resources *available)
{
    const bl_layout *layout = self->layout;
    const bl_kind *kind = self->kind;
    const bl_node_group *group = &self->machine->groups.items[kind->groups.items[place]];
    bl_resources usable = *available;
    usable.gpus = kind->most_gpus ? BL_MIN(usable.gpus, kind->most_gpus) : usable.gpus;
    int32_t size = cores_on_offer(layout, group, &usable);
    int32_t cores = BL_MIN(size, layout->most_cores);
    cores -= layout->cores_per_task > 1 ? cores % layout->cores_per_task : 0;
    if (cores < layout->least.cores)
        return;
    bl_offer offer = {.group = group,
                      .cores = cores,
                      .gpus = layout->gpus ? usable.gpus : 0,
                      .size = compared_size(self, size),
                      .free_cores = available->cores,
                      .weight =
                          (uint64_t)group->weight << 8 | lack_of_gpus(layout, available->gpus),
                      .parts = kind->parts.count ? kind->parts_met.items[place] : 0};
    int32_t end = node + count;
    if (node < kind->barred_until && end > kind->barred_from)
        end = BL_MAX(node, kind->barred_from);
    for (size_t i = 0; i < kind->named_nodes.count; i++) {
        bl_named_node named = kind->named_nodes.items[i];
        if (named.node < node || named.node >= end)
            continue;
        add_offer(self, &self->offers, offer, node, named.node - node);
        add_offer(self, &self->required, offer, named.node, named.is_required);
        node = named.node + 1;
    }
    add_offer(self, &self->offers, offer, node, end - node);
}

bool bl_selector_has_enough(const bl_selector *self)
{
    const bl_layout *layout = self->layout;
    return self->offered.nodes >= layout->min_nodes && self->offered.cores >= layout->cores &&
           self->offered.gpus >= layout->gpus && self->required.count == self->kind->required_nodes;
}

static int lighter_first(const bl_offer *a, const bl_offer *b, int otherwise)
{
    return a->weight != b->weight ? BL_COMPARE(a->weight, b->weight)
           : otherwise            ? otherwise
                                  : BL_COMPARE(a->node, b->node);
}

static int least_loaded_first(const void *left, const void *right)
{
    const bl_offer *a = left, *b = right;
    return lighter_first(a, b,
                         BL_COMPARE((int64_t)b->free_cores * a->group->each.cores,
                                    (int64_t)a->free_cores * b->group->each.cores));
}

static int busy_first(const void *left, const void *right)
{
    const bl_offer *a = left, *b = right;
    return lighter_first(
        a, b,
        BL_COMPARE(a->free_cores == a->group->each.cores, b->free_cores == b->group->each.cores));
}

static int last_first(const void *left, const void *right)
{
    const bl_offer *a = left, *b = right;
    return lighter_first(a, b, BL_COMPARE(b->node, a->node));
}

/* What bl_pick takes from the front of an offer is moved to its back. */
static void pick_from_back(bl_selector *self, bl_offer *offer)
{
    size_t first = self->picks.count;
    bl_pick(self, offer, INT32_MAX);
    for (size_t i = first; i < self->picks.count; i++)
        self->picks.items[i].node += offer->count;
}

static bool pick_in_order(bl_selector *self, bl_selection method)
{
    if (method != BL_FIRST_FIT)
        bl_sort(self->left.items, self->left.count, sizeof(bl_offer),
                method == BL_LEAST_LOADED ? least_loaded_first
                : method == BL_BUSY_FIRST ? busy_first
                                          : last_first);
    for (size_t i = 0; i < self->left.count && !bl_is_whole(&self->wanted); i++)
        if (method == BL_LAST_FIT)
            pick_from_back(self, &self->left.items[i]);
        else
            bl_pick(self, &self->left.items[i], INT32_MAX);
    return bl_is_whole(&self->wanted);
}

/* Picks the nodes that the job names, and then so many for each part that its constraint counts. */
static bool pick_prescribed(bl_selector *self)
{
    for (size_t i = 0; i < self->required.count; i++) {
        bl_offer offer = self->required.items[i];
        self->wanted.nodes = BL_MAX(self->wanted.nodes, (int32_t)(self->required.count - i));
        bl_pick(self, &offer, 1);
        if (offer.count > 0)
            return false;
    }
    const bl_constraint_parts *parts = &self->kind->parts;
    int64_t counted = 0;
    for (size_t p = 0; !parts->are_alternatives && p < parts->count; p++)
        counted += parts->nodes[p];
    self->wanted.nodes = (int32_t)BL_MAX(self->wanted.nodes, BL_MIN(counted, BL_NODES_MAX));
    for (size_t p = 0; counted > 0 && p < parts->count; p++) {
        int32_t goal = self->wanted.nodes_allowed - parts->nodes[p];
        for (size_t i = 0; i < self->left.count; i++)
            if (self->left.items[i].parts >> p & 1)
                bl_pick(self, &self->left.items[i], self->wanted.nodes_allowed - goal);
        if (self->wanted.nodes_allowed > goal)
            return false;
    }
    return true;
}

/* Which offers a method is shown. */
typedef struct sieve {
    uint32_t parts;             /* they meet all of these */
    int32_t too_small;          /* they are larger */
    const bl_node_group *group; /* NULL for any */
} sieve;

static bool try_offers(bl_selector *self, bl_selection method, sieve only)
{
    const bl_layout *layout = self->layout;
    int64_t nodes = (int64_t)self->required.count;
    self->left.count = self->picks.count = 0;
    for (size_t i = 0; i < self->offers.count; i++) {
        const bl_offer *offer = &self->offers.items[i];
        if ((offer->parts & only.parts) == only.parts &&
            offer->size + offer->gpus > only.too_small &&
            (!only.group || offer->group == only.group)) {
            self->left.items[self->left.count++] = *offer;
            nodes += offer->count;
        }
    }
    int64_t fewest = layout->spread ? BL_MIN(nodes, layout->max_nodes) : 0;
    self->wanted = (bl_remainder){layout->cores, layout->gpus,
                                  (int32_t)BL_MAX(fewest, layout->min_nodes), layout->max_nodes};
    if (!pick_prescribed(self))
        return false;
    if (bl_is_whole(&self->wanted))
        return true;
    if (layout->spread)
        return pick_in_order(self, BL_FIRST_FIT);
    if (method == BL_BY_TREE && self->network && !layout->contiguous)
        return bl_pick_by_tree(self);
    return method == BL_BEST_FIT || method == BL_BY_TREE || layout->contiguous
               ? bl_pick_best_fit(self)
               : pick_in_order(self, method);
}

/* The smallest offer that is larger than `too_small`; 0 unless there is a larger one still. */
static int32_t next_to_drop(const bl_selector *self, int32_t too_small)
{
    int32_t smallest = INT32_MAX, largest = 0;
    for (size_t i = 0; i < self->offers.count; i++) {
        int32_t size = self->offers.items[i].size + self->offers.items[i].gpus;
        smallest = size > too_small ? BL_MIN(smallest, size) : smallest;
        largest = BL_MAX(largest, size);
    }
    return smallest < largest ? smallest : 0;
}

/* A method may use up the nodes that the job is allowed on small ones. Then it tries again without
 * the smallest, and so on. Size says little if a job wants GPUs from some nodes and cores from
 * others, so last of all it tries each group alone. */
static bool try_ever_fewer(bl_selector *self, bl_selection method, uint32_t parts)
{
    sieve only = {.parts = parts};
    do {
        if (try_offers(self, method, only))
            return true;
    } while (!bl_is_whole(&self->wanted) &&
             (only.too_small = next_to_drop(self, only.too_small)) > 0);
    for (size_t i = 0; self->layout->gpus && i < self->kind->groups.count; i++) {
        const bl_node_group *group = &self->machine->groups.items[self->kind->groups.items[i]];
        if (try_offers(self, method, (sieve){.parts = parts, .group = group}))
            return true;
    }
    return false;
}

bool bl_select(bl_selector *self, bl_selection method)
{
    const bl_constraint_parts *parts = &self->kind->parts;
    size_t alternatives = parts->are_alternatives ? parts->count : 1;
    for (size_t a = 0; bl_selector_has_enough(self) && a < alternatives; a++)
        if (try_ever_fewer(self, method, parts->are_alternatives ? 1U << a : 0)) {
            bl_deal_tasks(self);
            return true;
        }
    return false;
}

static void weigh_by_state(bl_selector *self, const bl_sleep *sleep)
{
    self->left.count = 0;
    for (size_t i = 0; i < self->offers.count; i++)
        for (bl_offer rest = self->offers.items[i]; rest.count > 0;) {
            bl_offer *part = &self->left.items[self->left.count++];
            *part = rest;
            part->weight |= (uint64_t)bl_sleep_state(sleep, part->node, &part->count)
                            << STATE_SHIFT;
            rest.node += part->count;
            rest.count -= part->count;
        }
    bl_offers unweighed = self->offers;
    self->offers = self->left;
    self->left = unweighed;
}

/* First fit heeds no weights, so it gets the offers in order of state instead. */
static int wakeful_first(const void *left, const void *right)
{
    const bl_offer *a = left, *b = right;
    int by_state = BL_COMPARE(a->weight >> STATE_SHIFT, b->weight >> STATE_SHIFT);
    return by_state ? by_state : BL_COMPARE(a->node, b->node);
}

void bl_selector_prefer_awake(bl_selector *self, bl_selection method, const bl_sleep *sleep)
{
    if (!sleep || bl_sleep_all_up(sleep, &self->chosen))
        return;
    weigh_by_state(self, sleep);
    if (self->layout->spread || (method == BL_FIRST_FIT && !self->layout->contiguous))
        bl_sort(self->offers.items, self->offers.count, sizeof(bl_offer), wakeful_first);
    bl_select(self, method); /* if it fails, the first choice stands */
}

bool bl_selector_could_hold(bl_selector *self, const bl_kind *kind, const bl_layout *layout,
                            bl_selection method)
{
    bl_selector_begin(self, kind, layout);
    for (size_t i = 0; i < kind->groups.count; i++) {
        const bl_node_group *group = &self->machine->groups.items[kind->groups.items[i]];
        bl_resources each = group->each;
        if (kind->rules->max_cores_per_node > 0)
            each.cores = BL_MIN(each.cores, kind->rules->max_cores_per_node);
        bl_selector_offer(self, i, group->first, group->count, &each);
    }
    return bl_select(self, method == BL_BY_TREE ? method : BL_FIRST_FIT);
}
