#include "workloads/machine/slurm/partitions.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/fields.h"
#include "workloads/machine/slurm/job_defaults.h"
#include "workloads/machine/slurm/values.h"

#define USUAL_JOBS_PER_CORE 4

/* Texts point into the lines. */
typedef struct partition_keys {
    const char *nodes, *billing_weights, *preempt_mode, *qos, *state, *oversubscribe, *exclusive;
    int64_t tier, job_factor, min_nodes, max_nodes, max_cpus, max_cpus_per_socket, grace;
    bl_time max_time;
    bool is_default, least_loaded, exclusive_user, exclusive_topo;
    bl_job_defaults defaults;
    bl_slurm_sleep_keys sleep_keys;
} partition_keys;

typedef struct partition_reader {
    bl_slurm_partitions *partitions;
    bl_machine *machine;
    partition_keys defaults;
    bl_job_defaults cluster_defaults;
    bl_preempt_mode cluster_mode;
    bool has_one_task_per_core, has_gang;
    bl_examples closed, oversubscribed;
} partition_reader;

/* Where a key's value goes: one of the pointers is set. */
typedef struct field {
    const char *keys;
    const char **text;
    int64_t *number, most;
    bool *flag;
    bl_time *time;
} field;

static field field_of(partition_keys *keys, const char *key)
{
    const field fields[] = {
        {"Nodes", .text = &keys->nodes},
        {"TRESBillingWeights", .text = &keys->billing_weights},
        {"PreemptMode", .text = &keys->preempt_mode},
        {"QOS", .text = &keys->qos},
        {"State", .text = &keys->state},
        {"OverSubscribe,Shared", .text = &keys->oversubscribe},
        {"Exclusive", .text = &keys->exclusive},
        {"PriorityTier,Priority", .number = &keys->tier, .most = UINT16_MAX},
        {"PriorityJobFactor", .number = &keys->job_factor, .most = UINT16_MAX},
        {"MinNodes", .number = &keys->min_nodes, .most = BL_NODES_MAX},
        {"MaxNodes", .number = &keys->max_nodes, .most = UINT32_MAX},
        {"MaxCPUsPerNode", .number = &keys->max_cpus, .most = UINT32_MAX},
        {"MaxCPUsPerSocket", .number = &keys->max_cpus_per_socket, .most = UINT32_MAX},
        {"GraceTime", .number = &keys->grace, .most = UINT32_MAX},
        {"Default", .flag = &keys->is_default},
        {"LLN", .flag = &keys->least_loaded},
        {"ExclusiveUser", .flag = &keys->exclusive_user},
        {"ExclusiveTopo", .flag = &keys->exclusive_topo},
        {"MaxTime", .time = &keys->max_time},
        {"DefaultTime", .time = &keys->defaults.limit},
    };
    for (size_t i = 0; i < BL_COUNT(fields); i++)
        if (bl_slurm_list_has(fields[i].keys, key))
            return fields[i];
    return (field){0};
}

static bool parse_limit(const char *text, bl_time *limit, bl_error *error)
{
    *limit = 0;
    if (strcasecmp(text, "NONE") != 0 && !bl_slurm_minutes(text, limit, error))
        return false;
    *limit = *limit == BL_NEVER ? 0 : *limit;
    return true;
}

/* Whether a key that has no field changes nothing in a schedule, at least with this value. */
static bool is_harmless(const char *key, const char *value)
{
    if (bl_slurm_list_has(
            "Hidden,AllocNodes,DisableRootJobs,CpuBind,NodeSets,TotalCPUs,TotalNodes,TRES", key))
        return true;
    if (strcasecmp(key, "OverTimeLimit") == 0)
        return bl_slurm_list_has("NONE,0", value);
    return !*value || bl_slurm_is_unlimited(value) ||
           bl_slurm_list_has("ALL,NO,NONE,GLOBAL", value);
}

static bool set_key(partition_keys *keys, const bl_slurm_pair *pair, bl_slurm_remarks *remarks,
                    bl_error *error)
{
    const char *key = pair->key, *value = pair->value;
    if (bl_slurm_sleep_key_of(key) < BL_SLEEP_KEYS)
        return bl_slurm_sleep_key_set(&keys->sleep_keys, bl_slurm_sleep_key_of(key), value, error);
    field into = field_of(keys, key);
    if (into.text)
        *into.text = *value ? value : NULL;
    if (into.flag)
        return bl_slurm_flag(value, into.flag, error);
    if (into.time)
        return parse_limit(value, into.time, error);
    if (into.number && !bl_slurm_number(value, into.most, 0, into.number, error))
        return false;
    /* Priority is the old key, which sets both PriorityTier and PriorityJobFactor. */
    if (strcasecmp(key, "Priority") == 0)
        keys->job_factor = keys->tier;
    if (bl_slurm_is_job_default(key))
        return bl_slurm_job_default_set(&keys->defaults, key, value, error);
    return into.keys || is_harmless(key, value) || bl_slurm_ignore(remarks, key, NULL, error);
}

static bl_preempt_mode mode_of(const char *list)
{
    return bl_slurm_list_has(list, "CANCEL")       ? BL_PREEMPT_CANCEL
           : bl_slurm_list_has(list, "REQUEUE")    ? BL_PREEMPT_REQUEUE
           : bl_slurm_list_has(list, "CHECKPOINT") ? BL_PREEMPT_REQUEUE
           : bl_slurm_list_has(list, "SUSPEND") || bl_slurm_list_has(list, "ON")
               ? BL_PREEMPT_SUSPEND
               : BL_PREEMPT_OFF;
}

/* scontrol shows the cluster's mode for a partition that has none of its own. */
static void set_preemption(const partition_reader *self, const partition_keys *keys, bool is_shown,
                           bl_queue *queue)
{
    bl_preempt_mode mode = keys->preempt_mode ? mode_of(keys->preempt_mode) : self->cluster_mode;
    bool is_own = is_shown ? mode != self->cluster_mode : keys->preempt_mode != NULL;
    queue->preemptible = mode != BL_PREEMPT_OFF;
    queue->preempt_mode = is_own ? mode : BL_PREEMPT_DEFAULT;
    queue->preempt_grace = keys->grace * BL_SECOND;
}

/* YES or FORCE, perhaps with a count. At FORCE:1 a job gets in only over one that it suspends,
 * which is the work of preemption. Under GANG, the jobs on a core would take turns. */
static bool set_oversubscription(partition_reader *self, const char *value, bl_queue *queue,
                                 bl_error *error)
{
    bl_slurm_remarks *remarks = self->partitions->remarks;
    size_t length = strcspn(value, ":");
    bl_label word = bl_labelf("%.*s", (int)length, value);
    int64_t count = USUAL_JOBS_PER_CORE;
    if (bl_slurm_list_has("NO,NONE,EXCLUSIVE", word.text))
        return true;
    if (!bl_slurm_list_has("YES,FORCE", word.text) ||
        (value[length] && !bl_slurm_number(value + length + 1, INT16_MAX, 0, &count, error)))
        return bl_slurm_ignore(remarks, "OverSubscribe", value, error);
    if (count <= 1)
        return true;
    if (self->has_gang)
        return bl_slurm_ignore(remarks, "OverSubscribe", bl_labelf("%s under GANG", value).text,
                               error);
    queue->jobs_per_core = (int32_t)count;
    queue->all_oversubscribe = strcasecmp(word.text, "FORCE") == 0;
    bl_examples_add(&self->oversubscribed, queue->name);
    return true;
}

static bool set_sharing(partition_reader *self, const partition_keys *keys, bl_queue *queue,
                        bl_error *error)
{
    bl_slurm_remarks *remarks = self->partitions->remarks;
    const char *shared = keys->oversubscribe ? keys->oversubscribe : "NO", *own = keys->exclusive;
    bool by_topology = own ? strcasecmp(own, "TOPO") == 0 : keys->exclusive_topo;
    queue->exclusive = by_topology || (own ? bl_slurm_list_has("NODE,EXCLUSIVE", own) : false);
    if (!own || strcasecmp(own, "USER") == 0)
        queue->exclusive |= strcasecmp(shared, "EXCLUSIVE") == 0;
    queue->one_user_per_node = own ? strcasecmp(own, "USER") == 0 : keys->exclusive_user;
    return (!by_topology || bl_slurm_ignore(remarks, "Exclusive", "TOPO", error)) &&
           (!own || bl_slurm_list_has("NO,NONE,NODE,USER,TOPO", own) ||
            bl_slurm_ignore(remarks, "Exclusive", own, error)) &&
           (queue->exclusive || set_oversubscription(self, shared, queue, error));
}

/* A state that scontrol shows may have lasted for a moment only. */
static bool select_members(partition_reader *self, const bl_slurm_line *line,
                           const partition_keys *keys, bl_slurm_members *members, bl_error *error)
{
    if (keys->nodes && !bl_slurm_nodes_select(self->partitions->nodes, keys->nodes, members, error))
        return false;
    if (!keys->state || strcasecmp(keys->state, "UP") == 0)
        return true;
    if (line->is_shown || !bl_slurm_list_has("DOWN,DRAIN,INACTIVE", keys->state))
        return bl_slurm_ignore(self->partitions->remarks, "State", keys->state, error);
    members->count = 0;
    bl_examples_add(&self->closed, line->pairs.items[0].value);
    return true;
}

/* A cap on each socket is one on the node, if all the nodes have as many sockets. */
static bool cap_sockets(const bl_slurm_partitions *partitions, const bl_slurm_members *members,
                        int64_t per_socket, bl_queue *queue, bl_error *error)
{
    if (!per_socket || members->count == 0)
        return true;
    const bl_slurm_node *nodes = partitions->nodes->all.items;
    int32_t sockets = nodes[members->items[0]].hardware.sockets;
    for (size_t i = 1; i < members->count; i++)
        if (nodes[members->items[i]].hardware.sockets != sockets)
            return bl_slurm_ignore(partitions->remarks, "MaxCPUsPerSocket on unequal nodes", NULL,
                                   error);
    int32_t most = queue->max_cores_per_node ? queue->max_cores_per_node : INT32_MAX;
    queue->max_cores_per_node = (int32_t)BL_MIN(per_socket * sockets, most);
    return true;
}

static int32_t most_threads(const bl_slurm_nodes *nodes, const bl_slurm_members *members)
{
    int32_t most = 0;
    for (size_t i = 0; i < members->count; i++)
        most = BL_MAX(most, nodes->all.items[members->items[i]].hardware.cpus_per_core);
    return most;
}

static bool give_nodes(partition_reader *self, const bl_slurm_line *line,
                       const partition_keys *keys, bl_queue *queue, bl_error *error)
{
    const bl_slurm_partitions *partitions = self->partitions;
    bl_slurm_members *members = &partitions->members.items[partitions->members.count - 1];
    if (!select_members(self, line, keys, members, error))
        return false;
    if (self->has_one_task_per_core)
        queue->defaults.task_grain = most_threads(partitions->nodes, members);
    return cap_sockets(partitions, members, keys->max_cpus_per_socket, queue, error);
}

static bool add_queue(partition_reader *self, const bl_slurm_line *line, const partition_keys *keys,
                      bl_error *error)
{
    bl_machine *machine = self->machine;
    bl_slurm_partitions *partitions = self->partitions;
    if (machine->queues.count == BL_NODE_GROUPS_MAX)
        return bl_fail(error, "there are too many partitions; the limit is %d", BL_NODE_GROUPS_MAX);
    bl_queue plain = {
        .priority = (int32_t)keys->tier,
        .job_factor = (double)keys->job_factor,
        .charge_rate = 1,
        .max_walltime = keys->max_time,
        .min_nodes = keys->min_nodes > 1 ? (int32_t)keys->min_nodes : 0,
        .max_nodes = keys->max_nodes <= BL_NODES_MAX ? (int32_t)keys->max_nodes : 0,
        .max_cores_per_node = keys->max_cpus <= INT32_MAX ? (int32_t)keys->max_cpus : 0,
        .least_loaded_first = keys->least_loaded,
        .defaults = bl_slurm_job_defaults_merge(keys->defaults, &self->cluster_defaults),
    };
    if (!bl_vec_push(&machine->queues, plain, error) ||
        !bl_vec_push(&partitions->members, (bl_slurm_members){0}, error) ||
        !bl_vec_push(&partitions->sleep_keys, keys->sleep_keys, error))
        return false;
    bl_queue *queue = &machine->queues.items[machine->queues.count - 1];
    set_preemption(self, keys, line->is_shown, queue);
    return bl_queue_set(machine, queue, "name", line->pairs.items[0].value, error) &&
           (!keys->is_default || bl_queue_set(machine, queue, "default", "yes", error)) &&
           (!keys->billing_weights ||
            bl_queue_set(machine, queue, "billing_weights", keys->billing_weights, error)) &&
           (!keys->qos || (queue->qos = bl_strdup(keys->qos, error))) &&
           set_sharing(self, keys, queue, error) && give_nodes(self, line, keys, queue, error);
}

static bool read_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    partition_reader *self = context;
    partition_keys keys = self->defaults;
    for (size_t i = 1; i < line->pairs.count; i++)
        if (!set_key(&keys, &line->pairs.items[i], self->partitions->remarks, error))
            return bl_fail_in(error, "%.60s", line->pairs.items[i].key);
    const char *name = line->pairs.items[0].value;
    if (strchr(name, '='))
        return bl_fail(error, "a partition's name may hold no =; is a quote out of place?");
    if (line->is_shown && !keys.state)
        return bl_fail(error, "the record of %.60s is cut short; export the partitions again",
                       name);
    if (strcasecmp(name, "DEFAULT") != 0)
        return add_queue(self, line, &keys, error);
    /* Slurm does not hand these down. */
    keys.exclusive_user = keys.exclusive_topo = false;
    self->defaults = keys;
    return true;
}

static bool note_partitions(const partition_reader *self, bl_error *error)
{
    bl_notes *notes = &self->partitions->remarks->notes;
    const bl_examples *closed = &self->closed, *oversubscribed = &self->oversubscribed;
    return (!closed->count ||
            bl_note(notes, error,
                    "The slurm.conf has %s whose State is not UP (%s); no job runs there.",
                    bl_human_tally((double)closed->count, "partition").text, closed->text)) &&
           (!oversubscribed->count ||
            bl_note(
                notes, error,
                "OverSubscribe puts several jobs on a CPU in %s (%s), but only under the policy "
                "slurm. They keep their run times, so utilisation may exceed 100%%. With YES, "
                "only jobs whose SubmitLine has --oversubscribe do so.",
                bl_human_tally((double)oversubscribed->count, "partition").text,
                oversubscribed->text));
}

bool bl_slurm_partitions_read(bl_slurm_partitions *partitions, const bl_slurm_lines *lines,
                              const bl_slurm_settings *cluster, bl_machine *machine,
                              bl_error *error)
{
    partition_reader self = {
        .partitions = partitions,
        .machine = machine,
        .defaults = {.tier = 1, .job_factor = 1},
        .cluster_mode = mode_of(bl_slurm_setting_value(cluster, "PreemptMode")),
        .has_gang = bl_slurm_list_has(bl_slurm_setting_value(cluster, "PreemptMode"), "GANG"),
        .has_one_task_per_core = bl_slurm_list_has(
            bl_slurm_setting_value(cluster, "SelectTypeParameters"), "CR_ONE_TASK_PER_CORE"),
    };
    for (size_t i = 0; i < cluster->all.count; i++) {
        const bl_slurm_setting *setting = &cluster->all.items[i];
        if (*setting->value && bl_slurm_is_job_default(setting->key) &&
            !bl_slurm_job_default_set(&self.cluster_defaults, setting->key, setting->value, error))
            return bl_fail_in(error, "%s: %s", setting->place, setting->key);
    }
    return bl_slurm_lines_each(lines, "PartitionName", read_line, &self, error) &&
           note_partitions(&self, error);
}

/* A queue without groups may use every node, so an empty partition gets a group of no nodes. */
static bool attach_nothing(bl_machine *machine, bl_queue *queue, bl_error *error)
{
    uint32_t group = (uint32_t)machine->groups.count;
    if (group > 0 && machine->groups.items[group - 1].is_placeholder)
        return bl_vec_push(&queue->groups, group - 1, error);
    return bl_vec_push(&machine->groups, ((bl_node_group){.each.cores = 1, .is_placeholder = true}),
                       error) &&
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
    free(partitions->sleep_keys.items);
    *partitions = (bl_slurm_partitions){0};
}
