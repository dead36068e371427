#include "workloads/machine/slurm_nodes.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "sim/workload.h"
#include "workloads/machine/hostlist.h"

#define GPUS_MAX 1024
#define VISITS_MAX (20 * BL_NODES_MAX)

enum {
    CPUS,
    BOARDS,
    SOCKETS,
    CORES,
    THREADS,
    MEMORY,
    KEPT_MEMORY,
    KEPT_CORES,
    WEIGHT,
    NUMBER_COUNT
};

static const char *const number_keys[NUMBER_COUNT] = {
    "CPUs,Procs", "Boards",       "Sockets,SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore",
    "RealMemory", "MemSpecLimit", "CoreSpecCount",           "Weight"};

typedef struct node_keys {
    int64_t number[NUMBER_COUNT], gpus;
    const char *features;
    bool future;
} node_keys;

typedef struct node_reader {
    bl_slurm_nodes *nodes;
    node_keys defaults;
    bl_slurm_shape shape; /* of the line being read */
} node_reader;

/* Each item is name[:type][:no_consume][:count]. */
static bool count_gpus(char *gres, int64_t *gpus, bl_error *error)
{
    *gpus = 0;
    while (gres) {
        char *item = strsep(&gres, ",");
        item[strcspn(item, "(")] = '\0';
        const char *last = strrchr(item, ':');
        if (strcasecmp(strsep(&item, ":"), "gpu") != 0)
            continue;
        int64_t count = 1;
        bool is_count = last && strchr("0123456789-", last[1]) &&
                        strlen(last + 1) <= strspn(last + 1, "0123456789-.") + 1;
        if (is_count && !bl_slurm_count(last + 1, GPUS_MAX, &count, error))
            return false;
        *gpus += count;
    }
    return *gpus <= GPUS_MAX || bl_fail(error, "the limit is %d GPUs on a node", GPUS_MAX);
}

static bool set_key(node_keys *keys, const bl_slurm_pair *pair, bl_error *error)
{
    for (size_t i = 0; i < NUMBER_COUNT; i++)
        if (bl_slurm_list_has(number_keys[i], pair->key))
            return bl_slurm_count(pair->value, UINT32_MAX, &keys->number[i], error);
    if (strcasecmp(pair->key, "Gres") == 0)
        return count_gpus(pair->value, &keys->gpus, error);
    if (bl_slurm_list_has("Features,Feature", pair->key))
        keys->features = pair->value;
    else if (strcasecmp(pair->key, "State") == 0)
        keys->future = strcasecmp(pair->value, "FUTURE") == 0;
    else if (!bl_slurm_list_has("NodeHostname,NodeAddr,BcastAddr,Port,TmpDisk,Reason,Comment,Extra,"
                                "CpuBind,CpuSpecList,RestrictedCoresPerGPU,Parameters,Topology,"
                                "TRESWeights",
                                pair->key))
        return bl_fail(error, "a node has no such key; check its spelling");
    return true;
}

static bool work_out_shape(const node_keys *keys, bl_slurm_shape *shape, bl_error *error)
{
    const int64_t *n = keys->number;
    double cpus =
        n[CPUS] ? (double)n[CPUS]
                : (double)n[BOARDS] * (double)n[SOCKETS] * (double)n[CORES] * (double)n[THREADS];
    bool counts_cores = cpus == (double)n[BOARDS] * (double)n[SOCKETS] * (double)n[CORES];
    cpus -= (double)n[KEPT_CORES] * (counts_cores ? 1 : (double)n[THREADS]);
    if (cpus < 1 || cpus > BL_CORES_MAX)
        return bl_fail(error, "that leaves jobs %.0f CPUs on a node; give 1 to %d", cpus,
                       BL_CORES_MAX);
    /* Slurm's default of 1 MiB says that the memory is not described. */
    bool has_memory = n[MEMORY] > 1;
    if (has_memory && n[KEPT_MEMORY] >= n[MEMORY])
        return bl_fail(error, "MemSpecLimit must be less than RealMemory");
    int64_t memory = has_memory ? (n[MEMORY] - n[KEPT_MEMORY]) * BL_MIB : 0;
    *shape = (bl_slurm_shape){
        {(int32_t)cpus, (int32_t)keys->gpus, memory}, n[WEIGHT], keys->features, keys->future};
    return true;
}

static bool add_node(void *context, const char *host, bl_error *error)
{
    const node_reader *self = context;
    bl_slurm_nodes *nodes = self->nodes;
    if (bl_names_find(&nodes->hosts, host))
        return bl_fail(error, "the node %s is described twice; remove one", host);
    if (nodes->all.count == BL_NODES_MAX)
        return bl_fail(error, "there are too many nodes; the limit is %d", BL_NODES_MAX);
    bl_slurm_node node = {.shape = self->shape};
    return bl_names_intern(&nodes->hosts, host, strlen(host), &node.name, error) &&
           bl_vec_push(&nodes->all, node, error);
}

static bool read_node_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    node_reader *self = context;
    node_keys keys = self->defaults;
    for (size_t i = 1; i < line->pairs.count; i++)
        if (!set_key(&keys, &line->pairs.items[i], error))
            return bl_fail_in(error, "%.60s", line->pairs.items[i].key);
    const char *hosts = line->pairs.items[0].value;
    if (strcasecmp(hosts, "DEFAULT") != 0)
        return work_out_shape(&keys, &self->shape, error) &&
               bl_hostlist_each(hosts, add_node, self, error);
    self->defaults = keys;
    return true;
}

static int compare_nodes(const void *left, const void *right)
{
    const bl_slurm_node *a = left, *b = right;
    if (a->shape.future != b->shape.future)
        return BL_COMPARE(a->shape.future, b->shape.future);
    return a->shape.weight != b->shape.weight ? BL_COMPARE(a->shape.weight, b->shape.weight)
                                              : strverscmp(a->host, b->host);
}

static bool put_in_order(bl_slurm_nodes *nodes, bl_error *error)
{
    for (size_t i = 0; i < nodes->all.count; i++)
        nodes->all.items[i].host = bl_names_text(&nodes->hosts, nodes->all.items[i].name);
    bl_sort(nodes->all.items, nodes->all.count, sizeof *nodes->all.items, compare_nodes);
    nodes->position = bl_alloc(bl_names_count(&nodes->hosts), sizeof *nodes->position, error);
    for (uint32_t i = 0; nodes->position && i < nodes->all.count; i++)
        nodes->position[nodes->all.items[i].name] = i;
    return nodes->position != NULL;
}

typedef struct selection {
    bl_slurm_nodes *nodes;
    bl_slurm_members *members;
} selection;

static bool select_node(const selection *self, uint32_t position, bool wanted, bl_error *error)
{
    bl_slurm_node *node = &self->nodes->all.items[position];
    if (++self->nodes->visits > (size_t)VISITS_MAX)
        return bl_fail(error, "partitions and sets may name %d nodes in all", VISITS_MAX);
    if (!wanted || node->shape.future || node->selection == self->nodes->selections)
        return true;
    node->selection = self->nodes->selections;
    return bl_vec_push(self->members, position, error);
}

/* A NULL feature selects every node. */
static bool select_by_feature(const selection *self, const char *feature, bl_error *error)
{
    for (uint32_t i = 0; i < self->nodes->all.count; i++) {
        const char *features = self->nodes->all.items[i].shape.features;
        if (!select_node(self, i, !feature || bl_slurm_list_has(features, feature), error))
            return false;
    }
    return true;
}

static bool select_named(void *context, const char *name, bl_error *error)
{
    const selection *self = context;
    const bl_slurm_nodes *nodes = self->nodes;
    bl_name host = bl_names_find(&nodes->hosts, name);
    if (host)
        return select_node(self, nodes->position[host], true, error);
    if (strcasecmp(name, "ALL") == 0)
        return select_by_feature(self, NULL, error);
    bl_name set = bl_names_find(&nodes->set_names, name);
    if (!set)
        return bl_fail(error, "no NodeName or NodeSet line describes %s", name);
    const bl_slurm_members *members = &nodes->sets.items[set - 1];
    for (size_t i = 0; i < members->count; i++)
        if (!select_node(self, members->items[i], true, error))
            return false;
    return true;
}

static bool read_set_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    bl_slurm_nodes *nodes = context;
    const char *text = line->pairs.items[0].value;
    if (!*text || bl_names_find(&nodes->set_names, text))
        return bl_fail(error, "give each NodeSet a name of its own");
    if (!bl_vec_push(&nodes->sets, (bl_slurm_members){0}, error))
        return false;
    selection self = {nodes, &nodes->sets.items[nodes->sets.count - 1]};
    nodes->selections++;
    bool ok = true;
    for (size_t i = 1; ok && i < line->pairs.count; i++) {
        const bl_slurm_pair *pair = &line->pairs.items[i];
        if (strcasecmp(pair->key, "Nodes") == 0)
            ok = bl_hostlist_each(pair->value, select_named, &self, error);
        else if (strcasecmp(pair->key, "Feature") == 0)
            ok = select_by_feature(&self, pair->value, error);
        else
            ok = bl_fail(error, "a NodeSet has Nodes and Feature, but no %.60s", pair->key);
    }
    bl_name name;
    return ok && bl_names_intern(&nodes->set_names, text, strlen(text), &name, error);
}

bool bl_slurm_nodes_read(bl_slurm_nodes *nodes, const bl_slurm_lines *lines, bl_error *error)
{
    node_reader self = {
        nodes,
        .defaults.number = {[BOARDS] = 1, [SOCKETS] = 1, [CORES] = 1, [THREADS] = 1, [WEIGHT] = 1}};
    return bl_slurm_lines_each(lines, "NodeName", read_node_line, &self, error) &&
           put_in_order(nodes, error) &&
           bl_slurm_lines_each(lines, "NodeSet", read_set_line, nodes, error);
}

void bl_slurm_nodes_free(bl_slurm_nodes *nodes)
{
    for (size_t i = 0; i < nodes->sets.count; i++)
        free(nodes->sets.items[i].items);
    free(nodes->sets.items);
    free(nodes->all.items);
    free(nodes->position);
    bl_names_free(&nodes->hosts);
    bl_names_free(&nodes->set_names);
    *nodes = (bl_slurm_nodes){0};
}

bool bl_slurm_nodes_select(bl_slurm_nodes *nodes, const char *list, bl_slurm_members *members,
                           bl_error *error)
{
    uint32_t mark = ++nodes->selections;
    if (!bl_hostlist_each(list, select_named, &(selection){nodes, members}, error))
        return false;
    bl_slurm_node *all = nodes->all.items;
    for (size_t i = 0; i < members->count; i++) {
        uint32_t at = members->items[i];
        if (at > 0 && all[at - 1].selection != mark)
            all[at].starts_group = true;
        if (at + 1 < nodes->all.count && all[at + 1].selection != mark)
            all[at + 1].starts_group = true;
    }
    return true;
}

/* What comes before a host's first digit, without a final hyphen: gpu for gpu-01. */
static bl_label prefix_of(const char *host)
{
    size_t length = strcspn(host, "0123456789");
    while (length > 0 && strchr("-_.", host[length - 1]))
        length--;
    return length ? bl_labelf("%.*s", (int)length, host) : bl_labelf("node");
}

static bool belongs(const bl_slurm_node *node, const char *prefix, const bl_node_group *group)
{
    const bl_resources *each = &node->shape.each;
    const char *features = node->shape.features;
    return !node->starts_group && each->cores == group->each.cores &&
           each->gpus == group->each.gpus && each->memory == group->each.memory &&
           strcmp(prefix, group->name) == 0 &&
           strcmp(features ? features : "", group->features ? group->features : "") == 0;
}

static bool start_group(bl_machine *machine, const char *name, const bl_slurm_shape *shape,
                        bl_error *error)
{
    if (!bl_vec_push(&machine->groups, (bl_node_group){.each = shape->each}, error))
        return false;
    bl_node_group *group = &machine->groups.items[machine->groups.count - 1];
    group->name = bl_strdup(name, error);
    group->features = shape->features ? bl_strdup(shape->features, error) : NULL;
    return group->name && (group->features || !shape->features);
}

bool bl_slurm_nodes_group(bl_slurm_nodes *nodes, bool with_memory, bl_machine *machine,
                          bl_error *error)
{
    for (size_t i = 0; i < nodes->all.count && !nodes->all.items[i].shape.future; i++) {
        bl_slurm_node *node = &nodes->all.items[i];
        if (!with_memory)
            node->shape.each.memory = 0;
        bl_label prefix = prefix_of(node->host);
        bool joins =
            i > 0 && belongs(node, prefix.text, &machine->groups.items[machine->groups.count - 1]);
        if (!joins && !start_group(machine, prefix.text, &node->shape, error))
            return false;
        node->group = (uint32_t)machine->groups.count - 1;
        machine->groups.items[node->group].count++;
        if (!bl_group_add_host(machine, &machine->groups.items[node->group], node->host, error))
            return false;
    }
    return true;
}
