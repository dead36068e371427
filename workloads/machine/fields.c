#include "workloads/machine/fields.h"

#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"
#include "sim/gpus/gpu_cuts.h"
#include "sim/gpus/gpu_types.h"
#include "workloads/machine/hostlist.h"
#include "workloads/needs.h"

/* A group's and a queue's keys in the types that parameters have. Texts are NULL unless set. */
typedef struct group_fields {
    const char *name, *features, *hosts, *gpu_type, *mig;
    int64_t count, cores, memory, gpus;
    bl_power power;
    double price;
} group_fields;

typedef struct queue_fields {
    const char *name, *aliases, *nodes, *billing_weights;
    int64_t priority, min_cores, max_cores, max_nodes;
    double charge_rate, job_factor;
    bl_time max_walltime;
    bool exclusive, preemptible, is_default;
} queue_fields;

#define GROUP(field, kind) BL_PARAM(group_fields, field, #field, kind, NULL, NULL)
#define QUEUE(field, kind) BL_PARAM(queue_fields, field, #field, kind, NULL, NULL)

static const bl_param group_params[] = {
    {GROUP(name, TEXT)},
    {GROUP(count, INTEGER), .max = BL_NODES_MAX},
    {GROUP(cores, INTEGER), .min = 1, .max = BL_CORES_MAX},
    {GROUP(memory, SIZE)},
    {GROUP(gpus, INTEGER), .max = 1024},
    {GROUP(gpu_type, TEXT)},
    {GROUP(mig, TEXT)},
    {GROUP(features, TEXT)},
    {GROUP(hosts, TEXT)},
    {GROUP(price, REAL), .max = 1e15},
    {GROUP(power.idle, REAL), .max = 1e9},
    {GROUP(power.per_core, REAL), .max = 1e9},
    {GROUP(power.per_gpu, REAL), .max = 1e9},
    {GROUP(power.off, REAL), .max = 1e9},
    {GROUP(power.boot, REAL), .max = 1e9},
    {GROUP(power.boot_time, DURATION), .max = 86400},
    {GROUP(power.shutdown, REAL), .max = 1e9},
    {GROUP(power.shutdown_time, DURATION), .max = 86400},
    {0},
};

static const bl_param queue_params[] = {
    {QUEUE(name, TEXT)},
    {QUEUE(aliases, TEXT)},
    {QUEUE(nodes, TEXT)},
    {QUEUE(priority, INTEGER), .min = -1e9, .max = 1e9},
    {QUEUE(charge_rate, REAL), .max = 1e9},
    {QUEUE(max_walltime, DURATION)},
    {QUEUE(min_cores, INTEGER), .max = BL_CORES_MAX},
    {QUEUE(max_cores, INTEGER), .max = BL_CORES_MAX},
    {QUEUE(max_nodes, INTEGER), .max = BL_NODES_MAX},
    {QUEUE(exclusive, FLAG)},
    {QUEUE(preemptible, FLAG)},
    {QUEUE(job_factor, REAL), .max = 1e9},
    {QUEUE(billing_weights, TEXT)},
    {BL_PARAM(queue_fields, is_default, "default", FLAG, NULL, NULL)},
    {0},
};

static bool has_alias(const bl_queue *queue, const char *name)
{
    for (const char *alias = queue->aliases; alias && *alias; alias += strspn(alias, ", ")) {
        size_t length = strcspn(alias, ", ");
        if (length > 0 && strncasecmp(alias, name, length) == 0 && !name[length])
            return true;
        alias += length;
    }
    return false;
}

bl_queue *bl_machine_queue(const bl_machine *machine, const char *name)
{
    for (size_t i = 0; name && i < machine->queues.count; i++)
        if (machine->queues.items[i].name && strcasecmp(machine->queues.items[i].name, name) == 0)
            return &machine->queues.items[i];
    for (size_t i = 0; name && i < machine->queues.count; i++)
        if (has_alias(&machine->queues.items[i], name))
            return &machine->queues.items[i];
    return NULL;
}

static bool set_field(const bl_param *params, void *fields, const char *key, const char *text,
                      bl_error *error)
{
    const bl_param *param = bl_param_find(params, key, "key", error);
    return param && (bl_param_set(param, fields, text, error) || bl_fail_in(error, "%s", key));
}

/* Does nothing if `text` is NULL. */
static bool replace_text(char **owned, const char *text, bl_error *error)
{
    char *copy = text ? bl_strdup(text, error) : NULL;
    if (!copy)
        return !text;
    free(*owned);
    *owned = copy;
    return true;
}

const bl_resource_type *bl_extra_type_of_key(const char *key, bl_scope scope)
{
    size_t length = strcspn(key, ".");
    const bl_resource_type *type;
    for (size_t n = 0; (type = bl_extra_type(n)); n++)
        if (type->scope == scope && strncasecmp(key, type->name, length) == 0 &&
            !type->name[length])
            break;
    return type;
}

bool bl_extra_set(bl_machine *machine, bl_node_group *group, const char *key, const char *text,
                  bl_error *error)
{
    const bl_resource_type *type = bl_extra_type_of_key(key, group ? BL_ON_NODES : BL_MACHINE_WIDE);
    const char *dot = strchr(key, '.');
    int64_t amount;
    if (type->is_family && !dot)
        return bl_fail(error, "%s: say which, as in %s.NAME=2 or, in a file, {\"NAME\": 2}", key,
                       key);
    if (!type->is_family && dot)
        return bl_fail(error, "%.100s: give %s a plain number", key, type->name);
    return (bl_parse_integer(text, &amount, error) || bl_fail_in(error, "%.100s", key)) &&
           bl_machine_stock(machine, group, type, dot ? dot + 1 : "", amount, error);
}

typedef struct naming {
    bl_machine *machine;
    bl_node_group *group;
} naming;

static bool add_host(void *context, const char *host, bl_error *error)
{
    const naming *self = context;
    return bl_group_add_host(self->machine, self->group, host, error);
}

static bool set_hosts(bl_machine *machine, bl_node_group *group, const char *list, bl_error *error)
{
    if (group->host_count > 0)
        return bl_fail(error, "hosts: this group's nodes have names already");
    return bl_hostlist_each(list, add_host, &(naming){machine, group}, error) ||
           bl_fail_in(error, "hosts");
}

static group_fields fields_of_group(const bl_node_group *group)
{
    return (group_fields){.count = group->count,
                          .cores = group->each.cores,
                          .memory = group->each.memory,
                          .gpus = group->each.gpus,
                          .power = group->power,
                          .price = group->price};
}

static const char *get_field(const bl_param *params, const void *fields, const char *key,
                             bl_label *room)
{
    const bl_param *param = bl_param_find(params, key, "key", &(bl_error){""});
    return param ? bl_param_get(param, fields, room) : NULL;
}

const char *bl_node_group_get(const bl_node_group *group, const char *key, bl_label *room)
{
    group_fields fields = fields_of_group(group);
    fields.mig = group->cut.mig ? group->cut.mig : group->cut.slices ? NULL : "none";
    fields.gpus = group->cut.mig ? bl_group_physical_gpus(group) : fields.gpus;
    return get_field(group_params, &fields, key, room);
}

bool bl_node_group_set(bl_machine *machine, bl_node_group *group, const char *key, const char *text,
                       bl_error *error)
{
    if (bl_extra_type_of_key(key, BL_ON_NODES))
        return bl_extra_set(machine, group, key, text, error);
    if (bl_extra_type_of_key(key, BL_MACHINE_WIDE))
        return bl_fail(error, "%.100s: these serve the whole machine, and are no key of a group",
                       key);
    if (group->cut.mig && !bl_group_join_gpus(machine, group, error))
        return false;
    group_fields fields = fields_of_group(group);
    if (!set_field(group_params, &fields, key, text, error))
        return false;
    if (fields.memory != group->each.memory && fields.memory > 0 && fields.memory < BL_MIB)
        return bl_fail(error, "memory: %.60s is less than 1 MiB; give a unit, as in 256GiB", text);
    if (fields.name && strpbrk(fields.name, ",[]= "))
        return bl_fail(error, "name: '%.60s' may hold no blank, comma, bracket or =", text);
    group->count = (int32_t)fields.count;
    group->each = (bl_resources){(int32_t)fields.cores, (int32_t)fields.gpus, fields.memory};
    group->power = fields.power;
    group->price = fields.price;
    return replace_text(&group->name, fields.name, error) &&
           replace_text(&group->features, fields.features, error) &&
           (!fields.gpu_type || bl_group_set_gpu_types(machine, group, fields.gpu_type, error) ||
            bl_fail_in(error, "gpu_type")) &&
           (!fields.mig || bl_group_set_mig(machine, group, fields.mig, error) ||
            bl_fail_in(error, "mig")) &&
           (!fields.hosts || set_hosts(machine, group, fields.hosts, error));
}

bool bl_queue_lists(const bl_queue *queue, uint32_t group)
{
    for (size_t i = 0; i < queue->groups.count; i++)
        if (queue->groups.items[i] == group)
            return true;
    return false;
}

bool bl_fail_unknown_group(const bl_machine *machine, const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (size_t g = 0; g < machine->groups.count; g++) {
        const char *known = machine->groups.items[g].name;
        size_t first = 0;
        while (!bl_group_answers_to(machine, first, known))
            first++;
        if (first == g && strcasecmp(known, name) != 0)
            bl_suggestion_offer(&suggestion, known);
    }
    return bl_fail_unknown(&suggestion, "group of nodes", error);
}

static bool add_groups_named(bl_machine *machine, bl_queue *queue, const char *name,
                             bl_error *error)
{
    bool known = false;
    for (uint32_t g = 0; g < machine->groups.count; g++) {
        if (!bl_group_answers_to(machine, g, name))
            continue;
        known = true;
        machine->groups.items[g].is_new = false;
        if (!bl_queue_lists(queue, g) && !bl_vec_push(&queue->groups, g, error))
            return false;
    }
    return known || bl_fail_unknown_group(machine, name, error);
}

static bool set_groups(bl_machine *machine, bl_queue *queue, const char *list, bl_error *error)
{
    char *copy = bl_strdup(list, error), *rest = copy;
    bool ok = copy != NULL;
    queue->groups.count = 0;
    while (ok && rest) {
        const char *name = strsep(&rest, ", ");
        ok = !*name || add_groups_named(machine, queue, name, error);
    }
    free(copy);
    ok = ok && (queue->groups.count > 0 || bl_fail(error, "name at least one group of nodes"));
    return ok || bl_fail_in(error, "nodes");
}

static queue_fields fields_of_queue(const bl_machine *machine, const bl_queue *queue)
{
    return (queue_fields){.priority = queue->priority,
                          .min_cores = queue->min_cores,
                          .max_cores = queue->max_cores,
                          .max_nodes = queue->max_nodes,
                          .charge_rate = queue->charge_rate,
                          .max_walltime = queue->max_walltime ? queue->max_walltime : BL_NEVER,
                          .exclusive = queue->exclusive,
                          .preemptible = queue->preemptible,
                          .job_factor = queue->job_factor,
                          .is_default = machine->default_queue && queue->name &&
                                        strcmp(machine->default_queue, queue->name) == 0};
}

const char *bl_queue_get(const bl_machine *machine, const bl_queue *queue, const char *key,
                         bl_label *room)
{
    queue_fields fields = fields_of_queue(machine, queue);
    return get_field(queue_params, &fields, key, room);
}

bool bl_queue_set(bl_machine *machine, bl_queue *queue, const char *key, const char *text,
                  bl_error *error)
{
    queue_fields fields = fields_of_queue(machine, queue);
    bool was_default = fields.is_default;
    if (!set_field(queue_params, &fields, key, text, error))
        return false;
    const bl_queue *namesake = fields.name ? bl_machine_queue(machine, fields.name) : NULL;
    if (namesake && namesake != queue)
        return bl_fail(error, "name: there is already a queue called '%.60s'", text);
    queue->priority = (int32_t)fields.priority;
    queue->min_cores = (int32_t)fields.min_cores;
    queue->max_cores = (int32_t)fields.max_cores;
    queue->max_nodes = (int32_t)fields.max_nodes;
    queue->charge_rate = fields.charge_rate;
    queue->max_walltime = fields.max_walltime == BL_NEVER ? 0 : fields.max_walltime;
    queue->exclusive = fields.exclusive;
    queue->preemptible = fields.preemptible;
    queue->job_factor = fields.job_factor;
    if (was_default && !fields.is_default) {
        free(machine->default_queue);
        machine->default_queue = NULL;
    }
    return replace_text(&queue->name, fields.name, error) &&
           replace_text(&queue->aliases, fields.aliases, error) &&
           replace_text(&queue->billing_weights, fields.billing_weights, error) &&
           (!fields.is_default || replace_text(&machine->default_queue, queue->name, error)) &&
           (!fields.nodes || set_groups(machine, queue, fields.nodes, error));
}

bool bl_sharing_set(bl_machine *machine, const char *text, bl_error *error)
{
    const bl_param param = {.type = BL_PARAM_CHOICE, .choices = BL_CHOICES("shared", "exclusive")};
    int sharing;
    if (!bl_param_set(&param, &sharing, text, error))
        return bl_fail_in(error, "sharing");
    machine->sharing = (bl_sharing)sharing;
    return true;
}

bool bl_machine_validate(bl_machine *machine, bl_error *error)
{
    for (size_t i = 0; i < machine->queues.count; i++) {
        const bl_queue *queue = &machine->queues.items[i];
        if (queue->max_cores && queue->min_cores > queue->max_cores)
            return bl_fail(error,
                           "queues.%.60s: min_cores is %d but max_cores is %d, so no job could run",
                           queue->name, queue->min_cores, queue->max_cores);
    }
    return bl_machine_cut_gpus(machine, error) && bl_machine_spread_gpu_types(machine, error) &&
           bl_machine_finish(machine, error);
}
