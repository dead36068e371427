#include "workloads/machine/change.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "workloads/needs.h"

static bool change_groups(bl_machine *machine, const char *name, const char *key, const char *text,
                          bl_error *error)
{
    bool is_count = strcasecmp(key, "count") == 0;
    bl_node_group unplaced = {0}, *last = NULL;
    if (is_count && !bl_node_group_set(machine, &unplaced, key, text, error))
        return false;
    bl_suggestion suggestion = {.unknown = name};
    for (size_t g = 0; g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        if (strcasecmp(group->name, name) != 0) {
            bl_suggestion_offer(&suggestion, group->name);
            continue;
        }
        last = group;
        if (is_count) {
            group->count = BL_MIN(group->count, unplaced.count);
            unplaced.count -= group->count;
        } else if (!bl_node_group_set(machine, group, key, text, error)) {
            return false;
        }
    }
    if (!last)
        return bl_fail_unknown(&suggestion, "group of nodes", error);
    last->count += unplaced.count;
    return true;
}

static bool change_queue(bl_machine *machine, const char *name, const char *key, const char *text,
                         bl_error *error)
{
    bl_queue *queue = bl_machine_queue(machine, name);
    if (queue)
        return bl_queue_set(machine, queue, key, text, error);
    if (machine->queues.count == 0)
        return bl_fail(error, "the machine has no queues; add them to its file");
    bl_suggestion suggestion = {.unknown = name};
    for (size_t i = 0; i < machine->queues.count; i++)
        bl_suggestion_offer(&suggestion, machine->queues.items[i].name);
    return bl_fail_unknown(&suggestion, "queue", error);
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

bool bl_machine_settle(bl_machine *machine, bl_error *error)
{
    for (size_t i = 0; i < machine->queues.count; i++)
        if (!bl_queue_validate(&machine->queues.items[i], error))
            return bl_fail_in(error, "queues.%.60s", machine->queues.items[i].name);
    return bl_machine_finish(machine, error);
}
