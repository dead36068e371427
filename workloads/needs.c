#include "workloads/needs.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"

#define BLANKS " \t"

const bl_resource_type *bl_extra_type(size_t n)
{
    const bl_resource_type *type = &bl_resource_types[BL_FIRST_EXTRA];
    for (; type->name && n > 0; n--)
        type++;
    return type->name ? type : NULL;
}

/* Names such as matlab, 3dx and abaqus@db.site have a letter, and no blank or odd mark. */
static bool is_name(const char *text)
{
    bool has_letter = false;
    for (; *text; text++) {
        bool is_letter = (*text | ' ') >= 'a' && (*text | ' ') <= 'z';
        has_letter |= is_letter;
        if (!is_letter && !strchr("0123456789_-.@", *text))
            return false;
    }
    return has_letter;
}

/* NAME or NAME:COUNT. Slurm once wrote * for the colon, and people write = for it. */
static bool read_member(bl_needs_text *needs, const bl_resource_type *type, char *item,
                        bl_error *error)
{
    char *name = bl_strip(strsep(&item, ":*="), BLANKS);
    int64_t count = 1;
    if (!*name && !item)
        return true;
    if (!is_name(name) || (item && !bl_parse_integer(item, &count, error)))
        return bl_fail(error, "'%.60s%s%.20s' is not one of the %s with a count, such as matlab:2",
                       name, item ? ":" : "", item ? item : "", type->noun);
    return bl_needs_add(needs, type, name, count, error);
}

bool bl_needs_read(bl_needs_text *needs, const bl_resource_type *type, const char *spelled,
                   bl_error *error)
{
    int64_t amount;
    if (!type->is_family)
        return bl_parse_integer(spelled, &amount, error) &&
               bl_needs_add(needs, type, "", amount, error);
    size_t before = needs->count;
    char *copy = bl_strdup(spelled, error), *rest = copy;
    bool ok = copy != NULL;
    while (ok && rest)
        ok = read_member(needs, type, strsep(&rest, ",;&"), error);
    free(copy);
    if (!ok && needs->count > before)
        needs->items[needs->count = before] = '\0';
    return ok;
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

size_t bl_gres_take_gpus(char *list, bl_gpu_item *first)
{
    size_t gpu_items = 0, kept = 0;
    char *rest = list;
    do {
        char *item = strsep(&rest, ",");
        item += strspn(item, BLANKS);
        if (starts_with(item, "gres:") || starts_with(item, "gres/"))
            item += strlen("gres:");
        if (strcasecmp(item, "gpu") == 0 || starts_with(item, "gpu:") ||
            starts_with(item, "gpu=")) {
            const char *mark = item + strlen("gpu");
            if (gpu_items++ == 0)
                snprintf(first->text, sizeof first->text, "%s", *mark ? mark + 1 : "1");
        } else if (strcasecmp(item, "none") != 0) {
            size_t size = strlen(item) + 1;
            memmove(list + kept, item, size);
            kept += size;
            list[kept - 1] = ',';
        }
    } while (rest);
    list[kept ? kept - 1 : 0] = '\0';
    return gpu_items;
}

bool bl_needs_have(const char *needs, const bl_resource_type *type)
{
    for (bl_need need; bl_needs_next(&needs, &need);)
        if (need.type == type)
            return true;
    return false;
}

char *bl_needs_spell(const char *needs, const bl_resource_type *type, bl_error *error)
{
    /* The spelling leaves out the type's name, so it is the shorter of the two. */
    size_t room = strlen(needs) + 1, length = 0;
    char *spelled = bl_alloc(room, 1, error);
    for (bl_need need; spelled && bl_needs_next(&needs, &need);)
        if (need.type == type)
            length +=
                (size_t)snprintf(spelled + length, room - length, "%s%s%s%d", length ? "," : "",
                                 need.member, type->is_family ? ":" : "", need.amount);
    return spelled;
}
