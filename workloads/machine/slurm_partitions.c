#include "workloads/machine/slurm_partitions.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "workloads/machine/fields.h"

#define UNLIMITED "UNLIMITED,INFINITE,-1"

/* Texts point into the lines. */
typedef struct partition_keys {
    const char *nodes, *billing_weights, *preempt_mode;
    int64_t tier, job_factor, max_nodes;
    bl_time max_time;
    bool is_default, exclusive;
} partition_keys;

typedef struct partition_reader {
    bl_slurm_partitions *partitions;
    bl_machine *machine;
    partition_keys defaults;
} partition_reader;

bool bl_slurm_ignore(bl_names *ignored, const char *setting, bl_error *error)
{
    bl_name name;
    return bl_names_intern(ignored, setting, strlen(setting), &name, error);
}

static bool ignore_value(bl_names *ignored, const char *key, const char *value, bl_error *error)
{
    return bl_slurm_ignore(ignored, bl_labelf("%s=%s", key, value).text, error);
}

/* A bare number is minutes, and Slurm rounds a limit up to whole minutes. */
static bool parse_limit(const char *text, bl_time *limit, bl_error *error)
{
    *limit = 0;
    if (bl_slurm_list_has(UNLIMITED, text))
        return true;
    bool is_minutes = *text && !text[strspn(text, "0123456789")];
    if (!bl_parse_duration(is_minutes ? bl_labelf("%.40sm", text).text : text, limit, error))
        return false;
    *limit = (*limit + BL_MINUTE - 1) / BL_MINUTE * BL_MINUTE;
    return true;
}

static bool set_number(partition_keys *keys, const char *key, const char *value, bl_error *error)
{
    if (strcasecmp(key, "MaxNodes") == 0)
        return bl_slurm_count(bl_slurm_list_has(UNLIMITED, value) ? "0" : value, BL_NODES_MAX,
                              &keys->max_nodes, error);
    /* Priority is the old key, which sets both PriorityTier and PriorityJobFactor. */
    int64_t number;
    if (!bl_slurm_count(value, UINT16_MAX, &number, error))
        return false;
    if (strcasecmp(key, "PriorityTier") != 0)
        keys->job_factor = number;
    if (strcasecmp(key, "PriorityJobFactor") != 0)
        keys->tier = number;
    return true;
}

static bool set_key(partition_keys *keys, const bl_slurm_pair *pair, bl_names *ignored,
                    bl_error *error)
{
    const char *key = pair->key, *value = pair->value;
    if (bl_slurm_list_has("MaxNodes,Priority,PriorityTier,PriorityJobFactor", key))
        return set_number(keys, key, value, error);
    if (strcasecmp(key, "MaxTime") == 0)
        return parse_limit(value, &keys->max_time, error);
    if (bl_slurm_list_has("OverSubscribe,Shared,Exclusive", key)) {
        keys->exclusive = bl_slurm_list_has("EXCLUSIVE,NODE", value);
        return keys->exclusive || bl_slurm_list_has("NO,NONE", value) ||
               ignore_value(ignored, key, value, error);
    }
    if (strcasecmp(key, "State") == 0)
        return strcasecmp(value, "UP") == 0 || ignore_value(ignored, key, value, error);
    if (strcasecmp(key, "Nodes") == 0)
        keys->nodes = value + strspn(value, " ");
    else if (strcasecmp(key, "Default") == 0)
        keys->is_default = bl_slurm_list_has("YES,TRUE,1", value);
    else if (strcasecmp(key, "TRESBillingWeights") == 0)
        keys->billing_weights = *value ? value : NULL;
    else if (strcasecmp(key, "PreemptMode") == 0)
        keys->preempt_mode = value;
    else if (!bl_slurm_list_has("Hidden,AllocNodes,DisableRootJobs,CpuBind", key))
        return bl_slurm_ignore(ignored, key, error);
    return true;
}

/* Jobs that Slurm would cancel give way as well, and are requeued. Suspension is not modelled. */
static bool set_preemption(bl_queue *queue, const char *mode, bl_names *ignored, bl_error *error)
{
    bool requeues = bl_slurm_list_has(mode, "REQUEUE");
    queue->preemptible = requeues || bl_slurm_list_has(mode, "CANCEL");
    if (!mode || requeues || strcasecmp(mode, "OFF") == 0)
        return true;
    return queue->preemptible
               ? bl_slurm_ignore(ignored, "PreemptMode=CANCEL (jobs are requeued)", error)
               : ignore_value(ignored, "PreemptMode", mode, error);
}

static bool add_queue(const partition_reader *self, const char *name, const partition_keys *keys,
                      bl_error *error)
{
    bl_machine *machine = self->machine;
    bl_slurm_partitions *partitions = self->partitions;
    if (machine->queues.count == BL_NODE_GROUPS_MAX)
        return bl_fail(error, "there are too many partitions; the limit is %d", BL_NODE_GROUPS_MAX);
    bl_queue plain = {.priority = (int32_t)keys->tier,
                      .job_factor = (double)keys->job_factor,
                      .charge_rate = 1,
                      .max_walltime = keys->max_time,
                      .max_nodes = (int32_t)keys->max_nodes,
                      .exclusive = keys->exclusive};
    if (!bl_vec_push(&machine->queues, plain, error) ||
        !bl_vec_push(&partitions->members, (bl_slurm_members){0}, error))
        return false;
    size_t last = machine->queues.count - 1;
    bl_queue *queue = &machine->queues.items[last];
    return bl_queue_set(machine, queue, "name", name, error) &&
           (!keys->is_default || bl_queue_set(machine, queue, "default", "yes", error)) &&
           (!keys->billing_weights ||
            bl_queue_set(machine, queue, "billing_weights", keys->billing_weights, error)) &&
           set_preemption(queue, keys->preempt_mode, partitions->ignored, error) &&
           bl_slurm_nodes_select(partitions->nodes, keys->nodes, &partitions->members.items[last],
                                 error);
}

static bool read_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    partition_reader *self = context;
    partition_keys keys = self->defaults;
    for (size_t i = 1; i < line->pairs.count; i++)
        if (!set_key(&keys, &line->pairs.items[i], self->partitions->ignored, error))
            return bl_fail_in(error, "%.60s", line->pairs.items[i].key);
    const char *name = line->pairs.items[0].value;
    if (strchr(name, '='))
        return bl_fail(error, "a partition's name may hold no =; is a quote out of place?");
    if (strcasecmp(name, "DEFAULT") != 0)
        return add_queue(self, name, &keys, error);
    self->defaults = keys;
    return true;
}

bool bl_slurm_partitions_read(bl_slurm_partitions *partitions, const bl_slurm_lines *lines,
                              const char *preempt_mode, bl_machine *machine, bl_error *error)
{
    partition_reader self = {
        partitions,
        machine,
        {.nodes = "", .preempt_mode = preempt_mode, .tier = 1, .job_factor = 1}};
    return bl_slurm_lines_each(lines, "PartitionName", read_line, &self, error);
}

/* A queue without groups may use every node, so an empty partition gets a group of no nodes. */
static bool attach_nothing(bl_machine *machine, bl_queue *queue, bl_error *error)
{
    uint32_t group = (uint32_t)machine->groups.count;
    return bl_vec_push(&machine->groups, (bl_node_group){.each.cores = 1}, error) &&
           bl_node_group_set(machine, &machine->groups.items[group], "name", "none", error) &&
           bl_vec_push(&queue->groups, group, error);
}

bool bl_slurm_partitions_attach(const bl_slurm_partitions *partitions, bl_machine *machine,
                                bl_error *error)
{
    const bl_slurm_node *nodes = partitions->nodes->all.items;
    for (size_t q = 0; q < partitions->members.count; q++) {
        const bl_slurm_members *members = &partitions->members.items[q];
        bl_queue *queue = &machine->queues.items[q];
        if (members->count == 0 && !attach_nothing(machine, queue, error))
            return false;
        for (size_t i = 0; i < members->count; i++) {
            uint32_t at = members->items[i];
            bool leads_group = at == 0 || nodes[at - 1].group != nodes[at].group;
            if (leads_group && !bl_vec_push(&queue->groups, nodes[at].group, error))
                return false;
        }
    }
    return true;
}

void bl_slurm_partitions_free(bl_slurm_partitions *partitions)
{
    for (size_t i = 0; i < partitions->members.count; i++)
        free(partitions->members.items[i].items);
    free(partitions->members.items);
    *partitions = (bl_slurm_partitions){0};
}
