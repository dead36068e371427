#include "sim/machine.h"

#include <string.h>
#include <strings.h>

#include "sim/workload.h"

bool bl_machine_finish(bl_machine *machine, bl_error *error)
{
    int64_t nodes = 0, cores = 0;
    machine->gpus = 0;
    machine->memory = 0;
    if (machine->groups.count > BL_NODE_GROUPS_MAX)
        return bl_fail(error, "there are too many groups of nodes; the limit is %d",
                       BL_NODE_GROUPS_MAX);
    for (size_t g = 0; g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        group->first = (int32_t)nodes;
        nodes += group->count;
        cores += (int64_t)group->count * group->each.cores;
        machine->gpus += (int64_t)group->count * group->each.gpus;
        machine->memory += (double)group->count * (double)group->each.memory;
        if (nodes > BL_NODES_MAX || cores > BL_CORES_MAX)
            return bl_fail(error, "the machine is too large; the limits are %d nodes and %d cores",
                           BL_NODES_MAX, BL_CORES_MAX);
    }
    machine->nodes = (int32_t)nodes;
    machine->cores = (int32_t)cores;
    return cores > 0 ||
           bl_fail(error, "the machine has no node; give some group a count of at least 1");
}

void bl_machine_free(bl_machine *machine)
{
    for (size_t i = 0; i < machine->groups.count; i++) {
        free(machine->groups.items[i].name);
        free(machine->groups.items[i].features);
    }
    for (size_t i = 0; i < machine->queues.count; i++) {
        free(machine->queues.items[i].name);
        free(machine->queues.items[i].groups.items);
        free(machine->queues.items[i].billing_weights);
    }
    for (size_t i = 0; i < machine->outages.count; i++) {
        free(machine->outages.items[i].account);
        free(machine->outages.items[i].queue);
    }
    free(machine->groups.items);
    free(machine->queues.items);
    free(machine->outages.items);
    free(machine->default_queue);
    *machine = (bl_machine){0};
}

const bl_node_group *bl_machine_group_of(const bl_machine *machine, int32_t node)
{
    const bl_node_group *group = machine->groups.items;
    for (size_t count = machine->groups.count; count > 1; count -= count / 2)
        group += group[count / 2].first <= node ? count / 2 : 0;
    return group;
}

static bool lists(const char *list, const char *word, size_t length)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t listed = strcspn(list, ", ");
        if (listed == length && strncasecmp(list, word, length) == 0)
            return true;
        list += listed;
    }
    return false;
}

static bool has_features(const char *offered, const char *wanted)
{
    bool has_all = true;
    while (*wanted) {
        size_t length = strcspn(wanted, "&,|()[] ");
        if (length > 0)
            has_all &= lists(offered, wanted, strcspn(wanted, "&,|()[] *")); /* `a*2` is a count */
        else if (*wanted == '|' && has_all)
            return true;
        else if (*wanted == '|')
            has_all = true;
        wanted += BL_MAX(length, 1);
    }
    return has_all;
}

bool bl_machine_admits(const bl_machine *machine, size_t group, const bl_queue *queue,
                       const char *features)
{
    bool listed = queue->groups.count == 0;
    for (size_t i = 0; i < queue->groups.count && !listed; i++)
        listed = queue->groups.items[i] == group;
    return listed && has_features(machine->groups.items[group].features, features);
}

bool bl_outage_admits(const bl_outage *outage, const char *account, const char *queue)
{
    return (outage->account || outage->queue) &&
           (!outage->account || strcmp(outage->account, account) == 0) &&
           (!outage->queue || strcmp(outage->queue, queue) == 0);
}
