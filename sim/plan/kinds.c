#include "sim/plan/kinds.h"

#include <string.h>

#include "sim/gpus/gpu_types.h"

static void survey_reservations(bl_kinds *kinds)
{
    const bl_machine *machine = kinds->setup->machine;
    for (size_t i = 0; i < machine->outages.count; i++) {
        kinds->heeds_users |= machine->outages.items[i].user != NULL;
        kinds->heeds_accounts |= machine->outages.items[i].account != NULL;
    }
    kinds->has_surveyed = true;
}

static void free_kind(bl_kind *kind)
{
    free(kind->groups.items);
    free(kind->unequipped.items);
    free(kind->on_nodes.items);
    free(kind->machine_wide.items);
    free(kind->parts_met.items);
    free(kind->named_nodes.items);
}

static bool has_extras(const bl_node_group *group, const bl_kind *kind)
{
    for (size_t i = 0; i < kind->on_nodes.count; i++)
        if (bl_group_amount(group, kind->on_nodes.items[i].resource) <
            kind->on_nodes.items[i].amount)
            return false;
    return true;
}

static int by_node(const void *left, const void *right)
{
    return BL_COMPARE(((const bl_named_node *)left)->node, ((const bl_named_node *)right)->node);
}

static bool is_named(const bl_kind *kind, int32_t node)
{
    for (size_t i = 0; i < kind->named_nodes.count; i++)
        if (kind->named_nodes.items[i].node == node)
            return true;
    return false;
}

/* A host that the machine lacks is passed over, as a what-if may have removed it. */
static bool name_nodes(const bl_setup *setup, bl_kind *kind, bl_name list, bool is_required,
                       bl_error *error)
{
    const char *hosts = bl_names_text(&setup->names->wishes.texts, list);
    for (size_t length; *hosts; hosts += length + (hosts[length] == ',')) {
        length = strcspn(hosts, ",");
        bl_name host =
            bl_names_find(&setup->machine->hosts, bl_labelf("%.*s", (int)length, hosts).text);
        bl_named_node named = {host ? bl_machine_node_of(setup->machine, host) : -1, is_required};
        if (named.node < 0 || is_named(kind, named.node))
            continue;
        if (!bl_vec_push(&kind->named_nodes, named, error))
            return false;
        kind->required_nodes += is_required;
    }
    bl_sort(kind->named_nodes.items, kind->named_nodes.count, sizeof(bl_named_node), by_node);
    return true;
}

static bool find_groups(const bl_setup *setup, const bl_job *job, bl_kind *kind, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    const char *constraint = bl_names_text(&setup->names->features, job->features);
    for (uint32_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (group->count == 0 || !bl_machine_admits(machine, g, kind->rules, constraint))
            continue;
        if (!has_extras(group, kind) || !bl_job_may_use(setup, job, kind->rules, g)) {
            if (!bl_vec_push(&kind->unequipped, g, error))
                return false;
            continue;
        }
        uint32_t met = bl_constraint_parts_met(constraint, group->features, &kind->parts);
        if (!bl_vec_push(&kind->groups, g, error) ||
            (kind->parts.count > 0 && !bl_vec_push(&kind->parts_met, met, error)))
            return false;
    }
    return true;
}

static bool add_kind(bl_kinds *kinds, const bl_job *job, bl_kind kind, bl_error *error)
{
    const bl_setup *setup = kinds->setup;
    bl_extra_list extras = bl_demands_of(setup->demands, job);
    bool ok = true;
    for (size_t i = 0; ok && i < extras.count; i++)
        ok =
            bl_machine_resource(setup->machine, extras.items[i].resource).type->scope == BL_ON_NODES
                ? bl_vec_push(&kind.on_nodes, extras.items[i], error)
                : bl_vec_push(&kind.machine_wide, extras.items[i], error);
    ok = ok && find_groups(setup, job, &kind, error) &&
         name_nodes(setup, &kind, kind.wishes->required_hosts, true, error) &&
         name_nodes(setup, &kind, kind.wishes->excluded_hosts, false, error);
    kind.most_gpus = bl_most_gpus_on_a_node(setup->machine, extras);
    bool must_spread = kind.most_gpus > 0 && job->nodes == 0 && job->gpus > kind.most_gpus;
    kind.selects = must_spread || kinds->all_select || setup->selection != BL_FIRST_FIT ||
                   kind.parts.count > 0 || kind.named_nodes.count > 0 ||
                   kind.wishes->min_nodes > 0 ||
                   kind.wishes->flags & (BL_WISH_ALL_MEMORY | BL_WISH_CONTIGUOUS);
    if (ok && bl_vec_push(&kinds->kinds, kind, error))
        return true;
    free_kind(&kind);
    return false;
}

bool bl_kinds_classify_for(bl_kinds *kinds, const bl_job *job, bl_name queue,
                           const char *reservation, uint32_t *kind, bl_error *error)
{
    const bl_setup *setup = kinds->setup;
    bl_name other = 0;
    if (reservation &&
        !bl_names_intern(&kinds->reservations, reservation, strlen(reservation), &other, error))
        return false;
    if (!kinds->has_surveyed)
        survey_reservations(kinds);
    size_t index = (size_t)(job - setup->jobs);
    bool exclusive =
        bl_job_is_exclusive_in(setup, job, queue) || (kinds->opted_out && kinds->opted_out[index]);
    bl_name account = kinds->heeds_accounts ? job->account : 0,
            user = kinds->heeds_users ? job->user : 0;
    bool is_paired = setup->interference && setup->machine->sharing == BL_PAIRED;
    uint32_t app = is_paired ? setup->interference->apps[index] : 0,
             qos_rank = is_paired ? bl_qos_of_job(setup->accounts, index)->rank : 0;
    uint32_t needs =
        bl_demands_of(setup->demands, job).count > 0 ? bl_demands_number(setup->demands, job) : 0;
    uint32_t lifted = job->flags & (BL_JOB_NO_MIN_NODES | BL_JOB_NO_MAX_NODES);
    const uint32_t key[] = {needs, queue,    job->features, account, exclusive | lifted,
                            app,   qos_rank, job->wishes,   user,    reservation ? other + 1 : 0};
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
        .crowding = kinds->oversubscribes ? bl_job_crowding_in(setup, job, queue) : 1,
        .app = app,
        .qos_rank = qos_rank,
        .claimant = bl_job_claimant(setup->names, job, queue),
        .rules = &setup->queues[queue],
        .min_nodes = lifted & BL_JOB_NO_MIN_NODES ? 0 : setup->queues[queue].min_nodes,
        .max_nodes = lifted & BL_JOB_NO_MAX_NODES ? 0 : setup->queues[queue].max_nodes,
        .wishes = bl_job_wishes(setup->names, job),
    };
    described.claimant.reservation = reservation ? reservation : described.claimant.reservation;
    return add_kind(kinds, job, described, error);
}

static bool is_among(uint32_t group, const uint32_t *groups, size_t count)
{
    while (count > 0 && groups[count - 1] != group)
        count--;
    return count > 0;
}

static bool copy_narrowed(bl_kind *copy, const bl_kind *kind, const uint32_t *groups, size_t count,
                          bl_error *error)
{
    *copy = *kind;
    memset(&copy->groups, 0, sizeof copy->groups);
    memset(&copy->unequipped, 0, sizeof copy->unequipped);
    memset(&copy->on_nodes, 0, sizeof copy->on_nodes);
    memset(&copy->machine_wide, 0, sizeof copy->machine_wide);
    memset(&copy->parts_met, 0, sizeof copy->parts_met);
    memset(&copy->named_nodes, 0, sizeof copy->named_nodes);
    bool ok = true;
    for (size_t i = 0; ok && i < kind->groups.count; i++)
        ok = !is_among(kind->groups.items[i], groups, count) ||
             (bl_vec_push(&copy->groups, kind->groups.items[i], error) &&
              (kind->parts.count == 0 ||
               bl_vec_push(&copy->parts_met, kind->parts_met.items[i], error)));
    for (size_t i = 0; ok && i < kind->on_nodes.count; i++)
        ok = bl_vec_push(&copy->on_nodes, kind->on_nodes.items[i], error);
    for (size_t i = 0; ok && i < kind->machine_wide.count; i++)
        ok = bl_vec_push(&copy->machine_wide, kind->machine_wide.items[i], error);
    for (size_t i = 0; ok && i < kind->named_nodes.count; i++)
        ok = bl_vec_push(&copy->named_nodes, kind->named_nodes.items[i], error);
    return ok;
}

/* No kind of a job has a key that begins as these do. */
bool bl_kinds_narrow(bl_kinds *kinds, uint32_t kind, const uint32_t *groups, size_t count,
                     int32_t last_nodes, uint32_t *narrowed, bl_error *error)
{
    const uint32_t head[] = {UINT32_MAX, kind, (uint32_t)last_nodes};
    char key[sizeof head + BL_NODE_GROUPS_MAX * sizeof *groups];
    memcpy(key, head, sizeof head);
    memcpy(key + sizeof head, groups, count * sizeof *groups);
    bl_name name;
    if (!bl_names_intern(&kinds->keys, key, sizeof head + count * sizeof *groups, &name, error))
        return false;
    *narrowed = name - 1;
    if (*narrowed < kinds->kinds.count)
        return true;
    const bl_node_group *last = &kinds->setup->machine->groups.items[groups[count - 1]];
    bl_kind copy;
    bool ok = copy_narrowed(&copy, &kinds->kinds.items[kind], groups, count, error);
    copy.barred_from = last->first + last_nodes;
    copy.barred_until = last->first + last->count;
    copy.selects |= last_nodes < last->count;
    if (ok && bl_vec_push(&kinds->kinds, copy, error))
        return true;
    free_kind(&copy);
    return false;
}

void bl_kinds_free(bl_kinds *kinds)
{
    for (size_t i = 0; i < kinds->kinds.count; i++)
        free_kind(&kinds->kinds.items[i]);
    free(kinds->kinds.items);
    bl_names_free(&kinds->keys);
    bl_names_free(&kinds->reservations);
}
