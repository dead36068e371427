#include "sim/plan/kinds.h"

static bool reserves_for_accounts(const bl_machine *machine)
{
    for (size_t i = 0; i < machine->outages.count; i++)
        if (machine->outages.items[i].account)
            return true;
    return false;
}

static bool add_kind(bl_kinds *kinds, const bl_job *job, bl_kind kind, bl_error *error)
{
    const bl_setup *setup = kinds->setup;
    const char *features = bl_names_text(&setup->names->features, job->features);
    bool ok = true;
    for (uint32_t group = 0; ok && group < setup->machine->groups.count; group++)
        if (setup->machine->groups.items[group].count > 0 &&
            bl_machine_admits(setup->machine, group, &setup->queues[job->queue], features))
            ok = bl_vec_push(&kind.groups, group, error);
    if (ok && bl_vec_push(&kinds->kinds, kind, error))
        return true;
    free(kind.groups.items);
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
    const uint32_t key[] = {job->queue, job->features, account, exclusive, app};
    bl_name name;
    if (!bl_names_intern(&kinds->keys, (const char *)key, sizeof key, &name, error))
        return false;
    *kind = name - 1;
    bl_kind described = {
        .exclusive = exclusive,
        .app = app,
        .queue = bl_names_text(&setup->names->queues, job->queue),
        .account = bl_names_text(&setup->names->accounts, account),
    };
    return *kind < kinds->kinds.count || add_kind(kinds, job, described, error);
}

void bl_kinds_free(bl_kinds *kinds)
{
    for (size_t i = 0; i < kinds->kinds.count; i++)
        free(kinds->kinds.items[i].groups.items);
    free(kinds->kinds.items);
    bl_names_free(&kinds->keys);
}
