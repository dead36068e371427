#include "sim/select/layout.h"

#include "base/divide.h"

static bool has_nodes_of(const bl_machine *machine, const bl_kind *kind, int32_t cores,
                         int32_t wanted)
{
    for (size_t i = 0; i < kind->groups.count; i++) {
        const bl_node_group *group = &machine->groups.items[kind->groups.items[i]];
        wanted -= group->each.cores >= cores ? group->count : 0;
    }
    return wanted <= 0;
}

static void lay_out_totals(bl_layout *self, const bl_machine *machine, const bl_kind *kind,
                           const bl_shape *shape)
{
    if (shape->nodes == 0) {
        self->memory_per_core = bl_divide_up(shape->memory, shape->cores);
        return;
    }
    int32_t nodes = self->min_nodes = self->max_nodes = BL_MIN(shape->nodes, shape->cores);
    self->least.memory = bl_divide_up(shape->memory, nodes);
    if (shape->cores % nodes == 0 && has_nodes_of(machine, kind, shape->cores / nodes, nodes))
        self->least.cores = self->most_cores = shape->cores / nodes;
    if (shape->gpus % nodes == 0) {
        self->least.gpus = shape->gpus / nodes;
        self->gpus = 0;
    }
}

static void lay_out_wishes(bl_layout *self, const bl_wishes *wishes, const bl_shape *shape)
{
    self->min_nodes = wishes->min_nodes;
    self->max_nodes = wishes->max_nodes ? wishes->max_nodes : self->max_nodes;
    self->least.cores = self->cores_per_task = BL_MAX(wishes->cores_per_task, 1);
    if (wishes->tasks_per_node > 0) {
        self->least.cores = self->most_cores =
            (int32_t)BL_MIN((int64_t)wishes->tasks_per_node * self->cores_per_task, BL_CORES_MAX);
        self->min_nodes =
            BL_MAX(self->min_nodes, (int32_t)bl_divide_up(shape->cores, self->most_cores));
    }
    self->least.memory = wishes->memory_per_node;
    self->memory_per_core = wishes->memory_per_node ? 0 : bl_divide_up(shape->memory, shape->cores);
    if (wishes->gpus_per_node > 0) {
        self->least.gpus = wishes->gpus_per_node;
        self->gpus = 0;
    }
}

bl_layout bl_layout_of(const bl_machine *machine, const bl_kind *kind, const bl_shape *shape)
{
    const bl_wishes *wishes = kind->wishes;
    bl_layout self = {.cores = shape->cores,
                      .gpus = shape->gpus,
                      .min_nodes = 1,
                      .max_nodes = BL_NODES_MAX,
                      .cores_per_task = 1,
                      .most_cores = BL_CORES_MAX,
                      .least.cores = 1,
                      .whole_nodes = kind->exclusive,
                      .all_memory = wishes->flags & BL_WISH_ALL_MEMORY,
                      .spread = wishes->flags & BL_WISH_SPREAD,
                      .contiguous = wishes->flags & BL_WISH_CONTIGUOUS};
    if (wishes->min_nodes > 0)
        lay_out_wishes(&self, wishes, shape);
    else
        lay_out_totals(&self, machine, kind, shape);
    if (kind->exclusive)
        self.most_cores = BL_CORES_MAX;
    self.min_nodes = BL_MAX(self.min_nodes, kind->min_nodes);
    self.max_nodes = BL_MIN(self.max_nodes, (int32_t)bl_divide_up(self.cores, self.least.cores));
    if (self.gpus >= self.min_nodes) {
        self.least.gpus = 1;
        self.max_nodes = BL_MIN(self.max_nodes, self.gpus);
    }
    if (kind->max_nodes)
        self.max_nodes = BL_MIN(self.max_nodes, kind->max_nodes);
    self.max_nodes = BL_MAX(self.max_nodes, self.min_nodes);
    if (self.max_nodes == 1) {
        self.least.cores = BL_MAX(self.least.cores, self.cores);
        self.least.gpus = BL_MAX(self.least.gpus, self.gpus);
        self.gpus = 0;
    }
    return self;
}
