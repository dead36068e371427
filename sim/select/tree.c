/* Selection by the network, as under Slurm's topology/tree. All of a job's nodes must have a switch
 * in common. Below it, nodes are admitted weight by weight until they suffice. The lighter ones are
 * all taken, and then leaf after leaf is filled: the fullest that holds all the rest if there is
 * one, else the emptiest, and among those the nearest to the leaves already used. */
#include "sim/select/methods.h"

typedef struct switch_state {
    int64_t nodes; /* on offer below it */
    uint64_t lightest;
    int64_t hops; /* to all the leaves that are used */
    bool is_used;
} switch_state;

typedef struct bl_network {
    int32_t *leaf_of,
        *leaf_until; /* by node: its leaf or -1, and the first node after it on another */
    switch_state *states;
    bl_offer *offers; /* cut so that each is on one leaf */
    size_t count;
} bl_network;

bl_network *bl_network_create(const bl_machine *machine, bl_error *error)
{
    size_t nodes = (size_t)machine->nodes;
    bl_network *self = bl_alloc(1, sizeof *self, error);
    if (!self || !(self->leaf_of = bl_alloc(nodes, sizeof(int32_t), error)) ||
        !(self->leaf_until = bl_alloc(nodes, sizeof(int32_t), error)) ||
        !(self->states = bl_alloc(machine->switches.count, sizeof(switch_state), error)) ||
        !(self->offers = bl_alloc(nodes, sizeof(bl_offer), error))) {
        bl_network_destroy(self);
        return NULL;
    }
    /* A node that a what-if has added has no name, and joins the leaf of the node before it. */
    int32_t leaf = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        for (int32_t i = 0; i < group->count; i++) {
            size_t host = group->first_host + (size_t)i;
            if (i < group->host_count && host < machine->leaf_of_host.count)
                leaf = machine->leaf_of_host.items[host];
            self->leaf_of[group->first + i] = leaf;
        }
    }
    for (int32_t node = machine->nodes; node-- > 0;) {
        bool goes_on = node + 1 < machine->nodes && self->leaf_of[node + 1] == self->leaf_of[node];
        self->leaf_until[node] = goes_on ? self->leaf_until[node + 1] : node + 1;
    }
    return self;
}

void bl_network_destroy(bl_network *self)
{
    if (self) {
        free(self->leaf_of);
        free(self->leaf_until);
        free(self->states);
        free(self->offers);
    }
    free(self);
}

static uint32_t root_of(const bl_switch *switches, uint32_t at)
{
    while (switches[at].parent != at)
        at = switches[at].parent;
    return at;
}

static void cut_at_leaves(bl_network *self, const bl_offers *offers)
{
    self->count = 0;
    for (size_t i = 0; i < offers->count; i++)
        for (bl_offer rest = offers->items[i]; rest.count > 0;) {
            bl_offer part = rest;
            part.count = BL_MIN(rest.count, self->leaf_until[rest.node] - rest.node);
            part.leaf = self->leaf_of[rest.node];
            if (part.leaf >= 0)
                self->offers[self->count++] = part;
            rest.node += part.count;
            rest.count -= part.count;
        }
}

static void count_nodes(const bl_selector *self)
{
    bl_network *network = self->network;
    const bl_switch *switches = self->machine->switches.items;
    for (size_t s = 0; s < self->machine->switches.count; s++)
        network->states[s] = (switch_state){.lightest = UINT64_MAX};
    for (const bl_offer *offer = network->offers; offer < network->offers + network->count; offer++)
        for (uint32_t s = (uint32_t)offer->leaf;; s = switches[s].parent) {
            network->states[s].nodes += offer->count;
            network->states[s].lightest = BL_MIN(network->states[s].lightest, offer->weight);
            if (switches[s].parent == s)
                break;
        }
}

/* The weight at which the offers below `top` come to suffice; UINT64_MAX if they never do. */
static uint64_t heaviest_needed(const bl_selector *self, uint32_t top)
{
    const bl_network *network = self->network;
    bl_remainder wanted = self->wanted;
    for (uint64_t weight = network->states[top].lightest, next; weight != UINT64_MAX;
         weight = next) {
        next = UINT64_MAX;
        for (const bl_offer *each = network->offers; each < network->offers + network->count;
             each++) {
            if (root_of(self->machine->switches.items, (uint32_t)each->leaf) != top)
                continue;
            next = each->weight > weight ? BL_MIN(next, each->weight) : next;
            int32_t count = each->weight == weight ? each->count : 0;
            wanted.nodes -= count;
            wanted.cores -= (int64_t)count * each->cores;
            wanted.gpus -= (int64_t)count * each->gpus;
        }
        if (bl_is_whole(&wanted))
            return weight;
    }
    return UINT64_MAX;
}

/* Drops all offers but those that suffice under one root, and returns the heaviest weight kept. */
static uint64_t keep_one_tree(bl_selector *self)
{
    bl_network *network = self->network;
    const bl_switch *switches = self->machine->switches.items;
    uint32_t top = 0;
    uint64_t heaviest = UINT64_MAX;
    count_nodes(self);
    for (uint32_t s = 0; s < self->machine->switches.count; s++) {
        if (switches[s].parent != s ||
            (heaviest != UINT64_MAX &&
             (switches[s].level < switches[top].level ||
              network->states[s].lightest > network->states[top].lightest)))
            continue;
        uint64_t needed = heaviest_needed(self, s);
        top = needed != UINT64_MAX ? s : top;
        heaviest = needed != UINT64_MAX ? needed : heaviest;
    }
    size_t kept = 0;
    for (size_t i = 0; heaviest != UINT64_MAX && i < network->count; i++)
        if (network->offers[i].weight <= heaviest &&
            root_of(switches, (uint32_t)network->offers[i].leaf) == top)
            network->offers[kept++] = network->offers[i];
    network->count = kept;
    count_nodes(self);
    return heaviest;
}

static int64_t hops_between(const bl_switch *switches, uint32_t a, uint32_t b)
{
    int64_t hops = 0;
    for (; a != b && (switches[a].parent != a || switches[b].parent != b); hops++)
        if (switches[b].parent == b ||
            (switches[a].parent != a && switches[a].level <= switches[b].level))
            a = switches[a].parent;
        else
            b = switches[b].parent;
    return hops;
}

static void use_leaf(const bl_selector *self, uint32_t leaf)
{
    switch_state *states = self->network->states;
    for (uint32_t s = 0; !states[leaf].is_used && s < self->machine->switches.count; s++)
        if (states[s].nodes > 0 && self->machine->switches.items[s].level == 0)
            states[s].hops += hops_between(self->machine->switches.items, leaf, s);
    states[leaf].is_used = true;
}

/* Above 0 if a is the better place for the nodes that are wanted. */
static int compare_switches(const bl_selector *self, uint32_t a, uint32_t b)
{
    const bl_switch *switches = self->machine->switches.items;
    const switch_state *states = self->network->states;
    for (;; a = switches[a].parent, b = switches[b].parent) {
        bool a_fits = states[a].nodes >= self->wanted.nodes,
             b_fits = states[b].nodes >= self->wanted.nodes;
        if (a_fits != b_fits)
            return a_fits ? 1 : -1;
        if (a_fits)
            return BL_COMPARE(states[b].nodes, states[a].nodes);
        if (switches[a].parent == switches[b].parent)
            return BL_COMPARE(states[a].nodes, states[b].nodes);
    }
}

/* -1 if there is none left. */
static int32_t next_leaf(const bl_selector *self)
{
    const switch_state *states = self->network->states;
    int32_t best = -1;
    for (uint32_t s = 0; s < self->machine->switches.count; s++) {
        if (self->machine->switches.items[s].level > 0 || states[s].is_used || states[s].nodes == 0)
            continue;
        int order = best < 0 ? 0 : compare_switches(self, s, (uint32_t)best);
        if (best < 0 || (states[s].hops < states[best].hops && order >= 0) ||
            (states[s].hops == states[best].hops && order > 0))
            best = (int32_t)s;
    }
    return best;
}

static void fill_leaf(bl_selector *self, int32_t leaf)
{
    bl_network *network = self->network;
    for (size_t i = 0; i < network->count; i++)
        if (network->offers[i].leaf == leaf)
            bl_pick(self, &network->offers[i], INT32_MAX);
}

static int32_t count_leaves(const bl_selector *self)
{
    switch_state *states = self->network->states;
    int32_t leaves = 0;
    for (size_t i = 0; i < self->picks.count; i++) {
        int32_t leaf = self->network->leaf_of[self->picks.items[i].node];
        leaves += leaf >= 0 && states[leaf].is_used;
        states[BL_MAX(leaf, 0)].is_used &= leaf < 0;
    }
    return leaves;
}

bool bl_pick_by_tree(bl_selector *self)
{
    bl_network *network = self->network;
    cut_at_leaves(network, &self->left);
    uint64_t heaviest = keep_one_tree(self);
    for (size_t i = 0; i < network->count; i++)
        if (network->offers[i].weight < heaviest)
            bl_pick(self, &network->offers[i], INT32_MAX);
    for (size_t i = 0; i < self->picks.count; i++)
        if (network->leaf_of[self->picks.items[i].node] >= 0)
            use_leaf(self, (uint32_t)network->leaf_of[self->picks.items[i].node]);
    for (uint32_t s = 0; s < self->machine->switches.count; s++)
        if (network->states[s].is_used)
            fill_leaf(self, (int32_t)s);
    for (int32_t leaf; !bl_is_whole(&self->wanted) && (leaf = next_leaf(self)) >= 0;) {
        use_leaf(self, (uint32_t)leaf);
        fill_leaf(self, leaf);
    }
    return bl_is_whole(&self->wanted) &&
           (self->layout->max_leaves == 0 || count_leaves(self) <= self->layout->max_leaves);
}
