#include "sim/plan/cluster/build.h"

#include "base/units.h"
#include "sim/plan/cluster/banks.h"

void bl_cluster_destroy(bl_plan *plan)
{
    bl_cluster *self = (bl_cluster *)plan;
    for (size_t g = 0; self->groups && g < self->machine->groups.count; g++)
        bl_node_tree_free(&self->groups[g].tree);
    for (int32_t node = 0; self->nodes && self->steps && node < self->machine->nodes; node++) {
        free(self->nodes[node].reserved_for_others.items);
        free(self->steps[node].items);
        free(self->nodes[node].neighbours.items);
    }
    for (size_t e = 0; self->extra_steps && e < self->machine->extras.count; e++) {
        for (int32_t node = 0; self->extra_steps[e] && node < self->machine->nodes; node++)
            free(self->extra_steps[e][node].items);
        free(self->extra_steps[e]);
    }
    for (size_t i = 0; i < self->placements.count; i++)
        free(self->placements.items[i].parcels.items);
    bl_selector_free(&self->selector);
    bl_profile_free(&self->unheld);
    void *arrays[] = {self->groups,         self->nodes,
                      self->steps,          self->placements.items,
                      self->gains,          self->since_save.items,
                      self->found.items,    self->events.items,
                      self->offering.items, self->tenants.items,
                      self->harms.items,    self->extra_steps,
                      self->leaders,        self->given_up.parcels.items,
                      self->gained.items};
    for (size_t i = 0; i < BL_COUNT(arrays); i++)
        free(arrays[i]);
    free(self);
}

static bool build_group(bl_cluster *self, uint32_t g, bl_error *error)
{
    const bl_node_group *described = &self->machine->groups.items[g];
    bl_cluster_group *group = &self->groups[g];
    group->first = described->first;
    group->capacity = described->each;
    if (group->capacity.memory == 0) /* no limit */
        group->capacity.memory = 64 * BL_SIZE_MAX;
    for (int32_t node = group->first; node < group->first + described->count; node++)
        self->nodes[node].group = g;
    if (!bl_node_tree_init(&group->tree, self->steps + group->first, (size_t)described->count,
                           &group->capacity, error))
        return false;
    if (described->count == 0)
        return true;
    if (!bl_vec_push(&self->steps[group->first], ((bl_step){0, group->capacity}), error))
        return false;
    bl_banks_open(self, group->first, described->count);
    for (int32_t i = 1; (self->pairing || described->extras.count > 0) && i < described->count; i++)
        bl_banks_keep_apart(self, group->first + i);
    return !self->plan.out_of_memory || bl_fail_memory(error);
}

static bool build_extra(bl_cluster *self, uint32_t resource, bl_error *error)
{
    const bl_machine *machine = self->machine;
    if (bl_machine_resource(machine, resource).type->scope != BL_ON_NODES)
        return true;
    bl_steps *steps = bl_alloc((size_t)machine->nodes, sizeof *steps, error);
    self->extra_steps[resource - BL_FIRST_EXTRA] = steps;
    bool ok = steps != NULL;
    for (int32_t node = 0; ok && node < machine->nodes; node++) {
        int32_t amount = (int32_t)bl_group_amount(bl_machine_group_of(machine, node), resource);
        ok = bl_vec_push(&steps[node], ((bl_step){.free.cores = amount}), error);
    }
    return ok;
}

bool bl_cluster_build(bl_cluster *self, bl_error *error)
{
    size_t nodes = (size_t)self->machine->nodes;
    while (self->gain_mask < 2 * nodes)
        self->gain_mask = 2 * self->gain_mask + 1;
    self->groups = bl_alloc(self->machine->groups.count, sizeof *self->groups, error);
    self->nodes = bl_alloc(nodes + 1, sizeof *self->nodes, error);
    self->leaders = bl_alloc(bl_bits_words(self->machine->nodes + 1), sizeof(bl_bits), error);
    self->steps = bl_alloc(nodes, sizeof *self->steps, error);
    self->gains = bl_alloc(self->gain_mask + 1, sizeof *self->gains, error);
    self->extra_steps = bl_alloc(self->machine->extras.count, sizeof(bl_steps *), error);
    bool ok = self->extra_steps && self->groups && self->nodes && self->steps && self->gains &&
              self->leaders && bl_vec_reserve(&self->found, nodes + 1, error) &&
              bl_vec_reserve(&self->offering, nodes, error) &&
              bl_selector_init(&self->selector, self->machine, error) &&
              (bl_profile_init(&self->unheld, self->machine->cores) || bl_fail_memory(error)) &&
              bl_vec_push(&self->placements, (bl_placement){0}, error);
    if (ok)
        bl_banks_open(self, self->machine->nodes, 1);
    for (uint32_t g = 0; ok && g < self->machine->groups.count; g++)
        ok = build_group(self, g, error);
    for (uint32_t r = BL_FIRST_EXTRA; ok && r < bl_machine_resource_count(self->machine); r++)
        ok = build_extra(self, r, error);
    return ok;
}
