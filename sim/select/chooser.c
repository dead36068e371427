#include "sim/select/chooser.h"

#include <inttypes.h>

typedef struct bl_candidate {
    bl_free_node shown; /* first, so that the guest's pointers lead back here */
    bl_resources available;
    size_t offer;                  /* its place among the selector's */
    uint64_t offered_in, taken_in; /* the last such questions */
} bl_candidate;

bool bl_chooser_init(bl_chooser *self, const bl_machine *machine, bl_error *error)
{
    size_t nodes = (size_t)machine->nodes;
    *self = (bl_chooser){.candidates = bl_alloc(nodes, sizeof(bl_candidate), error)};
    return self->candidates && bl_vec_reserve(&self->order, nodes, error) &&
           bl_vec_reserve(&self->sorted, nodes, error);
}

void bl_chooser_free(bl_chooser *self)
{
    free(self->candidates);
    free(self->order.items);
    free(self->sorted.items);
}

void bl_chooser_note(bl_chooser *self, const bl_parcel *available)
{
    for (int32_t i = 0; i < available->count; i++)
        self->candidates[available->node + i].available = available->amount;
}

static void show_node(bl_chooser *self, size_t place, int32_t node)
{
    const bl_offer *offer = &self->selector->offers.items[place];
    const bl_node_group *group = offer->group;
    bl_candidate *candidate = &self->candidates[node];
    candidate->offer = place;
    candidate->offered_in = self->question;
    candidate->shown = (bl_free_node){
        .number = node,
        .weight = group->weight,
        .group = group->name,
        .cores = group->each.cores,
        .gpus = group->each.gpus,
        .memory = group->each.memory,
        .free_cores = candidate->available.cores,
        .free_gpus = candidate->available.gpus,
        .free_memory = group->each.memory ? candidate->available.memory : 0,
        .usable_cores = offer->cores,
    };
    self->order.items[self->order.count++] = &candidate->shown;
}

static void spell_out(bl_chooser *self, const bl_selector *selector)
{
    self->selector = selector;
    self->question++;
    self->order.count = 0;
    for (size_t place = 0; place < selector->offers.count; place++)
        for (int32_t i = 0; i < selector->offers.items[place].count; i++)
            show_node(self, place, selector->offers.items[place].node + i);
    self->offered = self->order.count;
}

/* The node that a guest's pointer stands for, or -1. Nothing is read through it. */
static int32_t node_at(const bl_chooser *self, const bl_free_node *shown)
{
    uintptr_t distance = (uintptr_t)shown - (uintptr_t)self->candidates;
    uintptr_t node = distance / sizeof(bl_candidate);
    bool is_offered = distance % sizeof(bl_candidate) == 0 &&
                      node < (uintptr_t)self->selector->machine->nodes &&
                      self->candidates[node].offered_in == self->question;
    return is_offered ? (int32_t)node : -1;
}

static bool adds_up(const char *what, int64_t chosen, int64_t needed, bl_error *error)
{
    return chosen >= needed || bl_fail(error,
                                       "the nodes that it chose give %" PRId64 " of the %" PRId64
                                       " %s that the job needs",
                                       chosen, needed, what);
}

bool bl_chooser_check(bl_chooser *self, bl_error *error)
{
    const bl_selector *selector = self->selector;
    if (self->order.count > self->offered)
        return bl_fail(error, "it chose %zu nodes, and only %zu were offered", self->order.count,
                       self->offered);
    int64_t cores = 0, gpus = 0, nodes = (int64_t)(self->order.count + selector->required.count);
    for (size_t i = 0; i < selector->required.count; i++) {
        cores += selector->required.items[i].cores;
        gpus += selector->required.items[i].gpus;
    }
    for (size_t i = 0; i < self->order.count; i++) {
        int32_t node = node_at(self, self->order.items[i]);
        if (node < 0)
            return bl_fail(
                error, "its choice at position %zu is not one of the nodes that were offered", i);
        bl_candidate *candidate = &self->candidates[node];
        if (candidate->taken_in == self->question)
            return bl_fail(error, "it chose node %d twice", node);
        candidate->taken_in = self->question;
        cores += selector->offers.items[candidate->offer].cores;
        gpus += selector->offers.items[candidate->offer].gpus;
    }
    const bl_layout *layout = selector->layout;
    return adds_up("cores", cores, layout->cores, error) &&
           adds_up("GPUs", gpus, layout->gpus, error) &&
           adds_up("nodes", nodes, layout->min_nodes, error);
}

/* Nodes that stayed together stay one offer. */
static void sort_offers(bl_chooser *self)
{
    self->sorted.count = 0;
    const bl_candidate *last = NULL;
    for (size_t i = 0; i < self->order.count; i++) {
        const bl_candidate *next = (const bl_candidate *)self->order.items[i];
        if (!last || next != last + 1 || next->offer != last->offer) {
            bl_offer *offer = &self->sorted.items[self->sorted.count++];
            *offer = self->selector->offers.items[next->offer];
            offer->node = (int32_t)(next - self->candidates);
            offer->count = 0;
        }
        self->sorted.items[self->sorted.count - 1].count++;
        last = next;
    }
}

static bool select_in_order(bl_chooser *self, bl_selector *selector)
{
    bl_offers as_offered = selector->offers;
    sort_offers(self);
    selector->offers = self->sorted;
    bool is_found = bl_select(selector, BL_FIRST_FIT);
    selector->offers = as_offered;
    return is_found;
}

bool bl_chooser_select(bl_chooser *self, bl_selector *selector, const bl_request *job,
                       bl_time start)
{
    const bl_layout *layout = selector->layout;
    if (!bl_selector_has_enough(selector))
        return false;
    if (!layout->contiguous) {
        spell_out(self, selector);
        bool has_order = self->order.count > 0 && self->ask(self->context, job, start);
        if (selector->layout != layout) /* the guest has misused the plan, and the run is over */
            return false;
        if (has_order && select_in_order(self, selector))
            return true;
    }
    return bl_select(selector, BL_FIRST_FIT);
}
