/* How a job may be laid out over nodes when a selector places it. Unlike a split, which is even, a
 * layout lets nodes take different numbers of the job's tasks. */
#ifndef BL_SIM_SELECT_LAYOUT_H
#define BL_SIM_SELECT_LAYOUT_H

#include "batchlab/request.h"
#include "sim/plan/kinds.h"

typedef struct bl_layout {
    int32_t cores, gpus; /* for the whole job; `gpus` is 0 if they are counted for each node */
    int32_t min_nodes, max_nodes;
    int32_t cores_per_task;
    int32_t most_cores; /* on one node */
    bl_resources least; /* on each of its nodes */
    int64_t memory_per_core;
    int32_t max_leaves; /* 0 for any number */
    bool whole_nodes, all_memory, spread, contiguous;
} bl_layout;

/* A job that names a node count and no tasks is split evenly, if its nodes are large enough. */
bl_layout bl_layout_of(const bl_machine *machine, const bl_kind *kind, const bl_shape *shape);

/* A node of this size that has less free is of no use to the job. Where memory is not counted, any
 * overdraft of it will do. */
static inline bl_resources bl_layout_least_on(const bl_layout *layout, const bl_resources *each)
{
    int64_t memory = BL_MAX(layout->least.memory, layout->least.cores * layout->memory_per_core);
    return (bl_resources){.cores = layout->whole_nodes ? each->cores : layout->least.cores,
                          .gpus = layout->least.gpus,
                          .memory = each->memory == 0    ? INT64_MIN / 2
                                    : layout->all_memory ? each->memory
                                                         : memory};
}

#endif
