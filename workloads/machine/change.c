#include "workloads/machine/change.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "workloads/needs.h"

/* The position of the first group that answers to the name, or the number of groups. */
static uint32_t find_group(const bl_machine *machine, const char *name)
{
    uint32_t g = 0;
    while (g < machine->groups.count && !bl_group_answers_to(machine, g, name))
        g++;
    return g;
}

/* Its count is -1 and it has no cores until they are given, which bl_machine_settle checks. */
static bool add_group(bl_machine *machine, const char *name, bl_error *error)
{
    if (strchr(name, '#'))
        return bl_fail(error, "no group is called '%.60s'; `batchlab inspect --machine` lists them",
                       name);
    bl_node_group added = {.count = -1, .is_new = true};
    for (size_t g = 0; g < machine->groups.count; g++)
        added.weight = BL_MAX(added.weight, machine->groups.items[g].weight);
    return bl_vec_push(&machine->groups, added, error) &&
           bl_node_group_set(machine, &machine->groups.items[machine->groups.count - 1], "name",
                             name, error);
}

/* Lets the queue use the group, or keeps it off. */
static bool set_access(const bl_machine *machine, bl_queue *queue, uint32_t group, bool may_use,
                       bl_error *error)
{
    bool uses_all = queue->groups.count == 0;
    if (may_use)
        return uses_all || bl_queue_lists(queue, group) ||
               bl_vec_push(&queue->groups, group, error);
    for (uint32_t g = 0; uses_all && g < machine->groups.count; g++)
        if (!bl_vec_push(&queue->groups, g, error))
            return false;
    size_t kept = 0;
    for (size_t i = 0; i < queue->groups.count; i++)
        if (queue->groups.items[i] != group)
            queue->groups.items[kept++] = queue->groups.items[i];
    queue->groups.count = kept;
    return kept > 0 || bl_fail(error, "that leaves the queue %.60s no nodes", queue->name);
}

static bl_queue *find_queue(const bl_machine *machine, const char *name, bl_error *error)
{
    bl_queue *queue = bl_machine_queue(machine, name);
    bl_suggestion suggestion = {.unknown = name};
    for (size_t i = 0; !queue && i < machine->queues.count; i++)
        bl_suggestion_offer(&suggestion, machine->queues.items[i].name);
    if (machine->queues.count == 0)
        bl_error_set(error, "the machine has no queues; add them to its file");
    else if (!queue)
        bl_suggestion_explain(&suggestion, "queue", error);
    return queue;
}

static bool set_queues(bl_machine *machine, uint32_t group, const char *list, bl_error *error)
{
    char *copy = bl_strdup(list, error);
    bool *is_named = bl_alloc(machine->queues.count, sizeof *is_named, error);
    bool ok = copy && is_named;
    for (char *rest = copy; ok && rest;) {
        const bl_queue *queue = find_queue(machine, strsep(&rest, ","), error);
        if ((ok = queue != NULL))
            is_named[queue - machine->queues.items] = true;
    }
    for (size_t i = 0; ok && i < machine->queues.count; i++)
        ok = set_access(machine, &machine->queues.items[i], group, is_named[i], error);
    machine->groups.items[group].is_new = false;
    free(is_named);
    free(copy);
    return ok;
}

static bool copy_text(char **owned, const char *text, bl_error *error)
{
    free(*owned);
    *owned = text ? bl_strdup(text, error) : NULL;
    return *owned || !text;
}

/* Gives a group the hardware and the queues of another. */
static bool imitate(bl_machine *machine, uint32_t g, const char *name, bl_error *error)
{
    uint32_t m = find_group(machine, name);
    if (m == machine->groups.count || m == g)
        return bl_fail_unknown_group(machine, name, error);
    bl_node_group *group = &machine->groups.items[g];
    const bl_node_group *model = &machine->groups.items[m];
    group->each = model->each;
    group->power = model->power;
    group->price = model->price;
    group->grain = model->grain;
    group->weight = model->weight;
    group->memory_ceiling = model->memory_ceiling;
    group->scratch_ceiling = model->scratch_ceiling;
    group->counts_gpu_types = model->counts_gpu_types;
    group->cut.gpus = model->cut.gpus;
    group->is_new = false;
    group->extras.count = 0;
    bool ok = copy_text(&group->features, model->features, error) &&
              copy_text(&group->gpu_type, model->gpu_type, error) &&
              copy_text(&group->cut.mig, model->cut.mig, error) &&
              copy_text(&group->cut.whole_type, model->cut.whole_type, error);
    for (size_t i = 0; ok && i < model->extras.count; i++)
        ok = bl_vec_push(&group->extras, model->extras.items[i], error);
    for (size_t i = 0; ok && i < machine->queues.count; i++) {
        bl_queue *queue = &machine->queues.items[i];
        ok = set_access(machine, queue, g, bl_machine_admits(machine, m, queue, ""), error);
    }
    return ok;
}

static bool change_group(bl_machine *machine, uint32_t g, const char *key, const char *text,
                         bl_error *error)
{
    if (strcasecmp(key, "like") == 0)
        return imitate(machine, g, text, error) || bl_fail_in(error, "like");
    if (strcasecmp(key, "queues") == 0)
        return set_queues(machine, g, text, error) || bl_fail_in(error, "queues");
    return bl_node_group_set(machine, &machine->groups.items[g], key, text, error);
}

static bool change_groups(bl_machine *machine, const char *name, const char *key, const char *text,
                          bl_error *error)
{
    uint32_t last = find_group(machine, name);
    if (last == machine->groups.count && !add_group(machine, name, error))
        return false;
    bool is_count = strcasecmp(key, "count") == 0;
    bl_node_group unplaced = {0};
    if (is_count && !bl_node_group_set(machine, &unplaced, key, text, error))
        return false;
    for (uint32_t g = last; g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        if (!bl_group_answers_to(machine, g, name))
            continue;
        last = g;
        if (is_count) {
            group->count = BL_MIN(BL_MAX(group->count, 0), unplaced.count);
            unplaced.count -= group->count;
        } else if (!change_group(machine, g, key, text, error)) {
            return false;
        }
    }
    machine->groups.items[last].count += unplaced.count;
    return true;
}

static bool change_queue(bl_machine *machine, const char *name, const char *key, const char *text,
                         bl_error *error)
{
    bl_queue *queue = find_queue(machine, name, error);
    if (!queue)
        return false;
    queue->walltime_was_changed |= strcasecmp(key, "max_walltime") == 0;
    return bl_queue_set(machine, queue, key, text, error);
}

/* Cuts the key off NAME.KEY, from the end because a name may hold dots. NULL if there is none. */
static const char *cut_key(char *path)
{
    char *dot = strstr(path, ".power.");
    for (char *at = path; !dot && (at = strchr(at, '.')); at++)
        dot = bl_extra_type_of_key(at + 1, BL_ON_NODES) ? at : NULL;
    if (!dot)
        dot = strrchr(path, '.');
    if (!dot)
        return NULL;
    *dot = '\0';
    return dot + 1;
}

static bool change(bl_machine *machine, char *text, bl_error *error)
{
    char *name = strsep(&text, "=");
    if (text && bl_extra_type_of_key(name, BL_MACHINE_WIDE))
        return bl_extra_set(machine, NULL, name, text, error);
    const char *part = strsep(&name, "."), *key = name ? cut_key(name) : NULL;
    if (text && !name && strcasecmp(part, "sharing") == 0)
        return bl_sharing_set(machine, text, error);
    if (text && key && strcasecmp(part, "nodes") == 0)
        return change_groups(machine, name, key, text, error);
    if (text && key && strcasecmp(part, "queues") == 0)
        return change_queue(machine, name, key, text, error);
    bl_error_set(error, "write nodes.GROUP.KEY=VALUE, queues.QUEUE.KEY=VALUE");
    const bl_resource_type *type;
    for (size_t n = 0; (type = bl_extra_type(n)); n++)
        if (type->scope == BL_MACHINE_WIDE)
            bl_error_append(error, ", %s%s=COUNT", type->name, type->is_family ? ".NAME" : "");
    bl_error_append(error, " or sharing=HOW");
    return false;
}

bool bl_machine_change(bl_machine *machine, const char *setting, bl_error *error)
{
    char *copy = bl_strdup(setting, error);
    bool ok = copy && change(machine, copy, error);
    free(copy);
    return ok;
}

/* A count is that of all the groups of the name, as when it is set. */
static const char *get_of_groups(const bl_machine *machine, const char *name, const char *key,
                                 bl_label *room)
{
    uint32_t first = find_group(machine, name);
    if (first == machine->groups.count)
        return NULL;
    bl_node_group all = machine->groups.items[first];
    for (uint32_t g = first + 1; g < machine->groups.count; g++)
        all.count += bl_group_answers_to(machine, g, name) ? machine->groups.items[g].count : 0;
    return bl_node_group_get(&all, key, room);
}

const char *bl_machine_get(const bl_machine *machine, const char *path, bl_label *room)
{
    uint32_t resource;
    if (bl_extra_type_of_key(path, BL_MACHINE_WIDE)) {
        bool has_it = bl_machine_find_resource(machine, path, &resource);
        *room = bl_exact_real(has_it ? bl_machine_resource(machine, resource).total : 0);
        return room->text;
    }
    char copy[256], *name = copy;
    snprintf(copy, sizeof copy, "%s", path);
    const char *part = strsep(&name, "."), *key = name ? cut_key(name) : NULL;
    if (key && strcasecmp(part, "nodes") == 0)
        return get_of_groups(machine, name, key, room);
    const bl_queue *queue = key ? bl_machine_queue(machine, name) : NULL;
    return queue ? bl_queue_get(machine, queue, key, room) : NULL;
}

/* A misspelt name makes a new group too, so the message allows for both. */
static bool check_is_whole(const bl_machine *machine, const bl_node_group *group, bl_error *error)
{
    if (group->count >= 0 && group->each.cores > 0)
        return true;
    bl_fail_unknown_group(machine, group->name, error);
    bl_error_append(error, ". To add it, give both its count and its cores, or like=GROUP");
    return false;
}

static bool open_to_all_queues(bl_machine *machine, uint32_t group, bl_notes *notes,
                               bl_error *error)
{
    bool was_listed = false;
    for (size_t i = 0; i < machine->queues.count; i++) {
        was_listed |= machine->queues.items[i].groups.count > 0;
        if (!set_access(machine, &machine->queues.items[i], group, true, error))
            return false;
    }
    const char *name = machine->groups.items[group].name;
    return !was_listed ||
           bl_note(notes, error,
                   "Every queue may use the new group %.60s; --machine-set nodes.%.60s.queues=LIST "
                   "names fewer.",
                   name, name);
}

bool bl_machine_settle(bl_machine *machine, bl_notes *notes, bl_error *error)
{
    for (uint32_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (!check_is_whole(machine, group, error) ||
            (group->is_new && !open_to_all_queues(machine, g, notes, error)))
            return false;
    }
    return bl_machine_validate(machine, error);
}
