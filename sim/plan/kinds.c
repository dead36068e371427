#include "sim/plan/kinds.h"

static bool reserves_for_accounts(const bl_machine *machine)
{
    for (size_t i = 0; i < machine->outages.count; i++)
        if (machine->outages.items[i].account)
            return true;
    return false;
}

static void free_kind(bl_kind *kind)
{
    free(kind->groups.items);
    free(kind->on_nodes.items);
    free(kind->machine_wide.items);
}

static bool has_extras(const bl_node_group *group, const bl_kind *kind)
{
    for (size_t i = 0; i < kind->on_nodes.count; i++)
        if (bl_group_amount(group, kind->on_nodes.items[i].resource) <
            kind->on_nodes.items[i].amount)
            return false;
    return true;
}

static bool add_kind(bl_kinds *kinds, const bl_job *job, bl_kind kind, bl_error *error)
{
    const bl_setup *setup = kinds->setup;
    const bl_machine *machine = setup->machine;
    const char *features = bl_names_text(&setup->names->features, job->features);
    bl_extra_list extras = bl_demands_of(setup->demands, job);
    bool ok = true;
    for (size_t i = 0; ok && i < extras.count; i++)
        ok = bl_machine_resource(machine, extras.items[i].resource).type->scope == BL_ON_NODES
                 ? bl_vec_push(&kind.on_nodes, extras.items[i], error)
                 : bl_vec_push(&kind.machine_wide, extras.items[i], error);
    for (uint32_t g = 0; ok && g < machine->groups.count; g++)
        if (machine->groups.items[g].count > 0 && has_extras(&machine->groups.items[g], &kind) &&
            bl_machine_admits(machine, g, &setup->queues[job->queue], features))
            ok = bl_vec_push(&kind.groups, g, error);
    if (ok && bl_vec_push(&kinds->kinds, kind, error))
        return true;
    free_kind(&kind);
    return false;
}

bool bl_kinds_classify(bl_kinds *kinds, const bl_job *job, uint32_t *kind, bl_error *error)
{
    const bl_setup *setup = kinds->setup;
    bool exclusive = bl_job_is_exclusive(setup, job);
    bl_name account = reserves_for_accounts(setup->machine) ? job->account : 0;
    uint32_t app = setup->interference && setup->machine->sharing == BL_PAIRED
                       ? setup->interference->apps[job - setup->jobs]
                       : 0;
    bl_name needs = bl_demands_of(setup->demands, job).count > 0 ? job->needs : 0;
    const uint32_t key[] = {needs, job->queue, job->features, account, exclusive, app};
    /* A pool has no nodes to tell apart, so only the needs count there. */
    size_t key_size = bl_machine_is_pool(setup->machine) ? sizeof needs : sizeof key;
    bl_name name;
    if (!bl_names_intern(&kinds->keys, (const char *)key, key_size, &name, error))
        return false;
    *kind = name - 1;
    if (*kind < kinds->kinds.count)
        return true;
    bl_kind described = {
        .exclusive = exclusive,
        .app = app,
        .queue = bl_names_text(&setup->names->queues, job->queue),
        .account = bl_names_text(&setup->names->accounts, account),
    };
    return add_kind(kinds, job, described, error);
}

void bl_kinds_free(bl_kinds *kinds)
{
    for (size_t i = 0; i < kinds->kinds.count; i++)
        free_kind(&kinds->kinds.items[i]);
    free(kinds->kinds.items);
    bl_names_free(&kinds->keys);
}
