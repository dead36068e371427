/* Taking nodes, and sharing a job out among those taken. */
#include "base/divide.h"
#include "sim/select/methods.h"

static int64_t round_up(int64_t amount, int64_t unit)
{
    return unit > 1 ? bl_round_up(amount, unit) : amount;
}

/* How many nodes in a row would each be asked for `cores`, given what is wanted now. */
static int64_t alike_in_a_row(const bl_remainder *wanted, const bl_offer *offer, int32_t least,
                              int64_t spare, int64_t cores)
{
    if (wanted->gpus > 0)
        return 1;
    int64_t count = offer->cores == least ? BL_MAX(wanted->nodes, wanted->cores / least)
                    : cores == least      ? wanted->nodes
                                          : spare / cores;
    return BL_MAX(BL_MIN(count, wanted->nodes_allowed - 1), 1);
}

/* A node is asked for all it has, less what the nodes still to come need at the least. */
void bl_pick(bl_selector *self, bl_offer *offer, int32_t most)
{
    bl_remainder *wanted = &self->wanted;
    const bl_layout *layout = self->layout;
    int32_t least = layout->least.cores;
    most = BL_MIN(most, offer->count);
    while (most > 0 && wanted->nodes_allowed > 0 && !bl_is_whole(wanted)) {
        if (wanted->nodes_allowed == 1 &&
            (offer->cores < wanted->cores || offer->gpus < wanted->gpus))
            return;
        int64_t spare = wanted->cores - (int64_t)BL_MAX(wanted->nodes - 1, 0) * least;
        int64_t cores =
            BL_MIN(offer->cores, round_up(BL_MAX(spare, least), layout->cores_per_task));
        int64_t alike = alike_in_a_row(wanted, offer, least, spare, cores);
        int32_t count = (int32_t)BL_MIN(alike, most);
        bl_offer *pick = &self->picks.items[self->picks.count++];
        *pick = *offer;
        pick->count = count;
        pick->cores = (int32_t)cores;
        offer->node += count;
        offer->count -= count;
        most -= count;
        wanted->cores -= count * cores;
        wanted->gpus -= offer->gpus;
        wanted->nodes -= count;
        wanted->nodes_allowed -= count;
    }
}

static int64_t tasks_up_to(const bl_selector *self, int64_t level)
{
    int64_t tasks = 0;
    for (size_t i = 0; i < self->picks.count; i++) {
        const bl_offer *pick = &self->picks.items[i];
        tasks += pick->count * BL_MIN(level, pick->cores / self->layout->cores_per_task);
    }
    return tasks;
}

/* The most tasks that every node with room for them gets. */
static int64_t common_level(const bl_selector *self, int64_t tasks)
{
    const bl_layout *layout = self->layout;
    int64_t low = round_up(layout->least.cores, layout->cores_per_task) / layout->cores_per_task;
    int64_t high = low;
    for (size_t i = 0; i < self->picks.count; i++)
        high = BL_MAX(high, self->picks.items[i].cores / layout->cores_per_task);
    if (tasks_up_to(self, high) <= tasks)
        return high;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (tasks_up_to(self, middle) <= tasks)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void add_parcel(bl_selector *self, const bl_offer *pick, int32_t node, int32_t count,
                       int64_t tasks, int32_t gpus)
{
    const bl_layout *layout = self->layout;
    int64_t cores = round_up(tasks * layout->cores_per_task, pick->group->grain);
    bl_resources amount = {(int32_t)cores, gpus,
                           layout->all_memory && pick->group->each.memory
                               ? pick->group->each.memory
                               : layout->least.memory + cores * layout->memory_per_core};
    if (count > 0)
        self->chosen.items[self->chosen.count++] = (bl_parcel){node, count, amount};
}

static int by_node(const void *left, const void *right)
{
    return BL_COMPARE(((const bl_offer *)left)->node, ((const bl_offer *)right)->node);
}

/* Tasks go round the nodes one at a time. GPUs that may lie anywhere fill the first nodes that were
 * picked for them, which were picked singly. */
void bl_deal_tasks(bl_selector *self)
{
    const bl_layout *layout = self->layout;
    if (self->picks.count > 1)
        bl_sort(self->picks.items, self->picks.count, sizeof(bl_offer), by_node);
    int64_t tasks = round_up(layout->cores, layout->cores_per_task) / layout->cores_per_task;
    int64_t level = common_level(self, tasks), odd_tasks = tasks - tasks_up_to(self, level);
    int64_t odd_gpus = layout->gpus;
    for (size_t i = 0; i < self->picks.count; i++)
        odd_gpus -= (int64_t)self->picks.items[i].count * layout->least.gpus;
    self->chosen.count = 0;
    for (size_t i = 0; i < self->picks.count; i++) {
        const bl_offer *pick = &self->picks.items[i];
        int64_t room = pick->cores / layout->cores_per_task;
        int32_t longer = room > level ? (int32_t)BL_MIN(BL_MAX(odd_tasks, 0), pick->count) : 0;
        int32_t gpus = layout->least.gpus;
        if (pick->count == 1 && odd_gpus > 0)
            gpus = (int32_t)BL_MIN(gpus + odd_gpus, pick->gpus);
        odd_gpus -= gpus - layout->least.gpus;
        odd_tasks -= longer;
        add_parcel(self, pick, pick->node, longer, level + 1, gpus);
        add_parcel(self, pick, pick->node + longer, pick->count - longer, BL_MIN(level, room),
                   gpus);
    }
}
