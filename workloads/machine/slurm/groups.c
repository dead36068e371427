#include "workloads/machine/slurm/groups.h"

#include <string.h>

#include "workloads/machine/slurm/gres.h"

typedef struct grouping {
    const bl_slurm_consumables *consumed;
    bool heeds_order; /* so that a group has one weight, and no gap in Slurm's numbering */
    bool has_scratch; /* some node describes its disk, so the others have none */
    bl_machine *machine;
    bl_slurm_remarks *remarks;
} grouping;

/* What comes before a host's first digit, without a final hyphen: gpu for gpu-01. */
static bl_label prefix_of(const char *host)
{
    size_t length = strcspn(host, "0123456789");
    while (length > 0 && strchr("-_.", host[length - 1]))
        length--;
    return length ? bl_labelf("%.*s", (int)length, host) : bl_labelf("node");
}

/* CPUs that the system keeps may leave the sockets unequal, which a grain cannot express. */
static bool has_equal_sockets(const bl_slurm_hardware *hardware)
{
    return hardware->cpus % (hardware->sockets * (int64_t)hardware->cpus_per_core) == 0;
}

/* Even where threads are what is consumed, two jobs never share a core. */
static int32_t grain_of(const grouping *self, const bl_slurm_hardware *hardware)
{
    return self->consumed->sockets && has_equal_sockets(hardware)
               ? hardware->cpus / hardware->sockets
               : hardware->cpus_per_core;
}

static bool joins(const grouping *self, const bl_slurm_node *node, const bl_slurm_node *last)
{
    const bl_slurm_hardware *a = &node->hardware, *b = &last->hardware;
    if (node->starts_group ||
        (self->heeds_order && (a->weight != b->weight || node->rank != last->rank + 1)))
        return false;
    return strcmp(prefix_of(node->host).text, prefix_of(last->host).text) == 0 &&
           (node->line == last->line ||
            (a->cpus == b->cpus && grain_of(self, a) == grain_of(self, b) &&
             a->memory == b->memory && a->scratch == b->scratch &&
             strcmp(a->features, b->features) == 0 && bl_slurm_gres_equal(a->gres, b->gres)));
}

static bool start_group(const grouping *self, const bl_slurm_node *node, bl_error *error)
{
    const bl_slurm_hardware *hardware = &node->hardware;
    bl_machine *machine = self->machine;
    bl_node_group plain = {
        .each = {.cores = hardware->cpus, .memory = self->consumed->memory ? hardware->memory : 0},
        .memory_ceiling = self->consumed->memory ? 0 : hardware->memory,
        .scratch_ceiling = self->has_scratch ? BL_MAX(hardware->scratch, 1) : 0,
        .weight = hardware->weight,
        .rank = self->heeds_order ? node->rank : 0,
        .grain = grain_of(self, hardware),
    };
    if (!bl_vec_push(&machine->groups, plain, error))
        return false;
    bl_node_group *group = &machine->groups.items[machine->groups.count - 1];
    return (group->name = bl_strdup(prefix_of(node->host).text, error)) &&
           (!*hardware->features || (group->features = bl_strdup(hardware->features, error))) &&
           (!self->consumed->sockets || has_equal_sockets(hardware) ||
            bl_slurm_ignore(self->remarks, "CR_Socket where sockets are unequal", NULL, error)) &&
           (bl_slurm_gres_give(hardware->gres, machine, group, self->remarks, error) ||
            bl_fail_in(error, "%s: Gres", node->line->place));
}

static size_t count_groups(const grouping *self, const bl_slurm_nodes *nodes)
{
    size_t count = 1;
    for (size_t i = 1; i < nodes->present; i++)
        count += !joins(self, &nodes->all.items[i], &nodes->all.items[i - 1]);
    return count;
}

static bool note_simplifications(const grouping *self, const bl_slurm_nodes *nodes, bl_error *error)
{
    const bl_slurm_hardware *first = &nodes->all.items[0].hardware;
    bool memory_differs = false, scratch_differs = false;
    for (size_t i = 1; i < nodes->present; i++) {
        memory_differs |= nodes->all.items[i].hardware.memory != first->memory;
        scratch_differs |= nodes->all.items[i].hardware.scratch != first->scratch;
    }
    return (self->consumed->memory || !memory_differs ||
            bl_note(&self->remarks->notes, error,
                    "Memory is not consumed at this site. A job is kept off nodes that have too "
                    "little only if the log shows that it asked for so much on each node, as by "
                    "--mem.")) &&
           (!scratch_differs ||
            bl_note(&self->remarks->notes, error,
                    "The nodes differ in TmpDisk. A job is kept off those that have too little "
                    "only if its SubmitLine has --tmp.")) &&
           (self->heeds_order ||
            bl_note(&self->remarks->notes, error,
                    "The nodes' weights would make over %d groups, so equal nodes that follow each "
                    "other by weight all take the first one's.",
                    BL_NODE_GROUPS_MAX));
}

bool bl_slurm_make_groups(bl_slurm_nodes *nodes, const bl_slurm_consumables *consumed,
                          bl_machine *machine, bl_slurm_remarks *remarks, bl_error *error)
{
    grouping self = {consumed, .heeds_order = true, .machine = machine, .remarks = remarks};
    for (size_t i = 0; i < nodes->present; i++)
        self.has_scratch |= nodes->all.items[i].hardware.scratch > 0;
    self.heeds_order = count_groups(&self, nodes) < BL_NODE_GROUPS_MAX;
    for (size_t i = 0; i < nodes->present; i++) {
        bl_slurm_node *node = &nodes->all.items[i];
        if ((i == 0 || !joins(&self, node, node - 1)) && !start_group(&self, node, error))
            return false;
        node->group = (uint32_t)machine->groups.count - 1;
        machine->groups.items[node->group].count++;
        if (!bl_group_add_host(machine, &machine->groups.items[node->group], node->host, error))
            return false;
    }
    /* Other files may name an absent node, so its name is known although no group has it. */
    for (size_t i = nodes->present; i < nodes->all.count; i++)
        if (!bl_group_add_host(machine, &(bl_node_group){0}, nodes->all.items[i].host, error))
            return false;
    return note_simplifications(&self, nodes, error);
}
