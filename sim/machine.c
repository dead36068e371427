#include "sim/machine.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "sim/constraint.h"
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
        free(machine->groups.items[i].gpu_type);
        free(machine->groups.items[i].cut.mig);
        free(machine->groups.items[i].cut.whole_type);
        free(machine->groups.items[i].extras.items);
    }
    for (size_t i = 0; i < machine->queues.count; i++) {
        free(machine->queues.items[i].name);
        free(machine->queues.items[i].aliases);
        free(machine->queues.items[i].groups.items);
        free(machine->queues.items[i].billing_weights);
        free(machine->queues.items[i].qos);
    }
    for (size_t i = 0; i < machine->outages.count; i++) {
        free(machine->outages.items[i].account);
        free(machine->outages.items[i].name);
        free(machine->outages.items[i].user);
        free(machine->outages.items[i].queue);
    }
    for (size_t i = 0; i < machine->extras.count; i++)
        free((char *)machine->extras.items[i].name);
    bl_names_free(&machine->hosts);
    free(machine->switches.items);
    free(machine->leaf_of_host.items);
    free(machine->power_saving.of_host.items);
    free(machine->power_saving.standbys.items);
    free(machine->extras.items);
    free(machine->groups.items);
    free(machine->queues.items);
    free(machine->outages.items);
    free(machine->default_queue);
    free(machine->charging);
    *machine = (bl_machine){0};
}

int64_t bl_group_amount(const bl_node_group *group, uint32_t resource)
{
    return resource < BL_FIRST_EXTRA
               ? bl_resources_get(&group->each, resource)
               : bl_extra_list_get((bl_extra_list){group->extras.items, group->extras.count},
                                   resource);
}

bl_resource bl_machine_resource(const bl_machine *machine, uint32_t resource)
{
    if (resource < BL_FIRST_EXTRA) {
        const double totals[] = {[BL_CORES] = machine->cores,
                                 [BL_MEMORY] = machine->memory,
                                 [BL_GPUS] = (double)machine->gpus};
        const bl_resource_type *type = &bl_resource_types[resource];
        return (bl_resource){type, type->name, totals[resource]};
    }
    bl_resource row = machine->extras.items[resource - BL_FIRST_EXTRA];
    for (size_t g = 0; row.type->scope == BL_ON_NODES && g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        row.total += (double)(group->count * bl_group_amount(group, resource));
    }
    return row;
}

bl_resource_noun bl_machine_resource_noun(const bl_machine *machine, uint32_t resource)
{
    bl_resource row = bl_machine_resource(machine, resource);
    bool is_member = row.type->is_family;
    bl_resource_noun noun = {"whole GPUs"};
    size_t prefix = strlen(BL_GPUS_OF_TYPE);
    if (strncasecmp(row.name, BL_GPUS_OF_TYPE, prefix) == 0)
        snprintf(noun.text, sizeof noun.text, "%s GPUs", row.name + prefix);
    else if (strcasecmp(row.name, BL_WHOLE_GPUS) != 0)
        snprintf(noun.text, sizeof noun.text, "%s%s%s", row.type->noun, is_member ? " of " : "",
                 is_member ? row.name + strlen(row.type->name) + 1 : "");
    return noun;
}

bool bl_machine_find_resource(const bl_machine *machine, const char *name, uint32_t *resource)
{
    for (*resource = 0; *resource < bl_machine_resource_count(machine); ++*resource)
        if (strcasecmp(name, *resource < BL_FIRST_EXTRA
                                 ? bl_resource_types[*resource].name
                                 : machine->extras.items[*resource - BL_FIRST_EXTRA].name) == 0)
            return true;
    return false;
}

static bool add_extra(bl_machine *machine, const bl_need *named, bl_error *error)
{
    if (machine->extras.count == BL_EXTRAS_MAX)
        return bl_fail(error, "the machine has too many kinds of %s; the limit is %d",
                       named->type->noun, BL_EXTRAS_MAX);
    char *name = bl_strdup(named->name, error);
    if (name && bl_vec_push(&machine->extras, ((bl_resource){named->type, name, 0}), error))
        return true;
    free(name);
    return false;
}

bool bl_machine_stock(bl_machine *machine, bl_node_group *group, const bl_resource_type *type,
                      const char *member, int64_t amount, bl_error *error)
{
    bl_need named;
    uint32_t resource;
    if (!bl_need_name(&named, type, member, error))
        return false;
    if (amount < 0 || amount > BL_EXTRA_MAX)
        return bl_fail(error, "%s: the amount must be from 0 to %d", named.name, BL_EXTRA_MAX);
    if (!bl_machine_find_resource(machine, named.name, &resource) &&
        !add_extra(machine, &named, error))
        return false;
    if (type->scope == BL_MACHINE_WIDE) {
        machine->extras.items[resource - BL_FIRST_EXTRA].total = (double)amount;
        return true;
    }
    for (size_t i = 0; i < group->extras.count; i++)
        if (group->extras.items[i].resource == resource) {
            group->extras.items[i].amount = (int32_t)amount;
            return true;
        }
    return bl_vec_push(&group->extras, ((bl_extra){resource, (int32_t)amount}), error);
}

const bl_node_group *bl_machine_group_of(const bl_machine *machine, int32_t node)
{
    const bl_node_group *group = machine->groups.items;
    for (size_t count = machine->groups.count; count > 1; count -= count / 2)
        group += group[count / 2].first <= node ? count / 2 : 0;
    return group;
}

bl_label bl_group_address(const bl_machine *machine, size_t group)
{
    const char *name = machine->groups.items[group].name;
    size_t namesakes = 0, place = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        namesakes += strcasecmp(machine->groups.items[g].name, name) == 0;
        place = g == group ? namesakes : place;
    }
    return namesakes > 1 ? bl_labelf("%s#%zu", name, place) : bl_labelf("%s", name);
}

bool bl_group_answers_to(const bl_machine *machine, size_t group, const char *name)
{
    return strcasecmp(machine->groups.items[group].name, name) == 0 ||
           (strchr(name, '#') && strcasecmp(bl_group_address(machine, group).text, name) == 0);
}

bool bl_group_add_host(bl_machine *machine, bl_node_group *group, const char *host, bl_error *error)
{
    bl_name name;
    if (bl_names_find(&machine->hosts, host))
        return bl_fail(error, "the host %.100s is named twice; remove one", host);
    if (!bl_names_intern(&machine->hosts, host, strlen(host), &name, error))
        return false;
    if (group->host_count++ == 0)
        group->first_host = name;
    return true;
}

const char *bl_machine_host_of(const bl_machine *machine, int32_t node)
{
    const bl_node_group *group = bl_machine_group_of(machine, node);
    int32_t place = node - group->first;
    return place < group->host_count
               ? bl_names_text(&machine->hosts, group->first_host + (bl_name)place)
               : NULL;
}

int32_t bl_machine_node_of(const bl_machine *machine, bl_name host)
{
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        int64_t place = (int64_t)host - group->first_host;
        if (place >= 0 && place < BL_MIN(group->host_count, group->count))
            return group->first + (int32_t)place;
    }
    return -1;
}

bool bl_machine_admits(const bl_machine *machine, size_t group, const bl_queue *queue,
                       const char *features)
{
    bool listed = queue->groups.count == 0;
    for (size_t i = 0; i < queue->groups.count && !listed; i++)
        listed = queue->groups.items[i] == group;
    return listed &&
           (!*features || bl_constraint_allows(features, machine->groups.items[group].features));
}

static bool allows(const char *list, const char *name)
{
    if (!list || *list != '-')
        return !list || bl_list_has(list, name, strlen(name));
    bl_label barred = bl_labelf("-%s", name);
    return !bl_list_has(list, barred.text, strlen(barred.text));
}

bool bl_outage_admits(const bl_outage *outage, const bl_claimant *claimant)
{
    if (outage->name && strcmp(outage->name, claimant->reservation) == 0)
        return true;
    bool is_open = outage->name ? outage->is_magnetic && (outage->account || outage->user)
                                : bl_outage_is_reservation(outage);
    return is_open && allows(outage->account, claimant->account) &&
           allows(outage->user, claimant->user) &&
           (!outage->queue || strcmp(outage->queue, claimant->queue) == 0);
}

int64_t bl_outage_cores(const bl_machine *machine, const bl_outage *outage)
{
    int64_t cores = bl_machine_is_pool(machine) ? outage->count : 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        int32_t common = BL_MIN(group->first + group->count, outage->first + outage->count) -
                         BL_MAX(group->first, outage->first);
        cores += (int64_t)BL_MAX(common, 0) * group->each.cores;
    }
    return cores;
}
