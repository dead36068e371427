#include "sim/resource.h"

#include <stdio.h>
#include <string.h>

const bl_resource_type bl_resource_types[] = {
    [BL_CORES] = {.name = "cores", .noun = "cores", .scope = BL_ON_NODES},
    [BL_MEMORY] = {.name = "memory", .noun = "memory", .unit = "bytes", .scope = BL_ON_NODES},
    [BL_GPUS] = {.name = "gpus", .noun = "GPUs", .scope = BL_ON_NODES},
    {.name = "licenses", .noun = "licences", .scope = BL_MACHINE_WIDE, .is_family = true},
    {.name = "gres", .noun = "generic resources", .scope = BL_ON_NODES, .is_family = true},
    {0},
};

const bl_resource_type *bl_resource_type_of(const char *name)
{
    size_t length = strcspn(name, ".");
    for (const bl_resource_type *type = bl_resource_types; type->name; type++)
        if (strlen(type->name) == length && strncmp(type->name, name, length) == 0)
            return type->is_family == (name[length] == '.') ? type : NULL;
    return NULL;
}

bool bl_need_name(bl_need *need, const bl_resource_type *type, const char *member, bl_error *error)
{
    enum {
        MEMBER_MAX = 100
    };

    if (type->is_family && (!*member || strpbrk(member, ",=") || strlen(member) > MEMBER_MAX))
        return bl_fail(error,
                       "'%.60s' cannot name one of the %s; use 1 to %d characters, with no comma "
                       "or equals sign",
                       member, type->noun, MEMBER_MAX);
    snprintf(need->name, sizeof need->name, "%s%s%s", type->name, type->is_family ? "." : "",
             type->is_family ? member : "");
    need->type = type;
    need->member = need->name + strlen(type->name) + type->is_family;
    return true;
}

bool bl_needs_add(bl_needs_text *text, const bl_resource_type *type, const char *member,
                  int64_t amount, bl_error *error)
{
    bl_need need;
    if (!bl_need_name(&need, type, member, error))
        return false;
    if (amount < 0 || amount > BL_EXTRA_MAX)
        return bl_fail(error, "%s: the amount must be from 0 to %d", need.name, BL_EXTRA_MAX);
    size_t room = sizeof need.name + sizeof ",=1000000000";
    if (!bl_vec_reserve(text, text->count + room, error))
        return false;
    text->items[text->count] = '\0';
    if (amount > 0)
        text->count += (size_t)snprintf(text->items + text->count, room, "%s%s=%d",
                                        text->count ? "," : "", need.name, (int)amount);
    return true;
}

bool bl_needs_next(const char **text, bl_need *need)
{
    const char *equals = strchr(*text, '=');
    if (!equals)
        return false;
    snprintf(need->name, sizeof need->name, "%.*s", (int)(equals - *text), *text);
    need->type = bl_resource_type_of(need->name);
    const char *dot = strchr(need->name, '.');
    need->member = dot ? dot + 1 : "";
    char *end;
    need->amount = (int32_t)strtol(equals + 1, &end, 10);
    *text = end + (*end == ',');
    return true;
}
