#include "workloads/machine/slurm/gres.h"

#include <string.h>
#include <strings.h>

#include "sim/gpus/gpu_types.h"
#include "workloads/machine/slurm/lines.h"

#define GPUS_MAX 1024
#define BOUND_TO_CORES "the binding of GRES to cores"

/* name[:type][:no_consume][:count] */
typedef struct gres_item {
    const char *name, *type;
    int64_t count;
    bool is_consumed;
} gres_item;

/* A type may begin with a digit too, as 2080ti does. */
static bool is_count(const char *text)
{
    size_t digits = strspn(text, "0123456789-.");
    return digits > 0 && strchr("kKmMgGtTpP", text[digits]) && strlen(text) <= digits + 1;
}

static bool parse_item(char *text, gres_item *item, bl_error *error)
{
    *item = (gres_item){.name = strsep(&text, ":"), .count = 1, .is_consumed = true};
    while (text) {
        const char *part = strsep(&text, ":");
        if (strcasecmp(part, "no_consume") == 0)
            item->is_consumed = false;
        else if (text || !is_count(part))
            item->type = *part ? part : NULL;
        else if (!bl_parse_size(part, &item->count, error) || strchr(part, '.'))
            return bl_fail(error, "'%.60s' is not a count", part);
    }
    return true;
}

/* A node's GPUs of each type, which its list may give in several items. */
typedef BL_VEC(gres_item) gpu_tally;

static bool add_gpus(const gres_item *item, bl_node_group *group, gpu_tally *typed,
                     bl_slurm_remarks *remarks, bl_error *error)
{
    if (item->count > GPUS_MAX - group->each.gpus)
        return bl_fail(error, "the limit is %d GPUs on a node", GPUS_MAX);
    group->each.gpus += (int32_t)item->count;
    if (!item->is_consumed && !bl_slurm_ignore(remarks, "Gres", "gpu:no_consume", error))
        return false;
    if (!item->type || item->count == 0)
        return true;
    for (size_t i = 0; i < typed->count; i++)
        if (strcasecmp(typed->items[i].type, item->type) == 0) {
            typed->items[i].count += item->count;
            return true;
        }
    return bl_vec_push(typed, *item, error);
}

static bool give_types(const gpu_tally *typed, bl_machine *machine, bl_node_group *group,
                       bl_error *error)
{
    if (typed->count == 0)
        return true;
    if (typed->items->count == group->each.gpus)
        return bl_group_set_gpu_types(machine, group, typed->items->type, error);
    char *list = NULL;
    for (size_t i = 0; i == 0 || (list && i < typed->count); i++) {
        char *earlier = list;
        list = bl_format(error, "%s%s%s:%d", i ? earlier : "", i ? "," : "", typed->items[i].type,
                         (int)typed->items[i].count);
        free(earlier);
    }
    bool ok = list && bl_group_set_gpu_types(machine, group, list, error);
    free(list);
    return ok;
}

/* What is not consumed never runs out. */
static bool add_other(const gres_item *item, bl_machine *machine, bl_node_group *group,
                      bl_slurm_remarks *remarks, bl_error *error)
{
    const bl_resource_type *type = bl_resource_type_of("gres.");
    bl_need named;
    uint32_t row;
    if (!bl_need_name(&named, type, item->name, error))
        return false;
    bool is_known = bl_machine_find_resource(machine, named.name, &row);
    int64_t amount = item->count + (is_known ? bl_group_amount(group, row) : 0);
    if (item->is_consumed && amount > BL_EXTRA_MAX)
        return bl_slurm_ignore(remarks, "Gres", item->name, error);
    return (!item->type ||
            bl_slurm_ignore(remarks, "the types of GRES other than GPUs", NULL, error)) &&
           (!bl_slurm_list_has("mps,shard", item->name) ||
            bl_slurm_ignore(remarks, "that mps and shard take up GPUs", NULL, error)) &&
           bl_machine_stock(machine, group, type, item->name,
                            item->is_consumed ? amount : BL_EXTRA_MAX, error);
}

static const char *past_sockets(const char *at)
{
    if (*at != '(')
        return at;
    at += strcspn(at, ")");
    return at + (*at == ')');
}

bool bl_slurm_gres_give(const char *list, bl_machine *machine, bl_node_group *group,
                        bl_slurm_remarks *remarks, bl_error *error)
{
    char *copy = bl_alloc(strlen(list) + 1, 1, error), *rest = copy;
    bool ok =
        copy && (!strstr(list, "(S:") || bl_slurm_ignore(remarks, BOUND_TO_CORES, NULL, error));
    for (char *end = copy; ok && *(list = past_sockets(list));)
        *end++ = *list++;
    gpu_tally typed = {0};
    while (ok && rest) {
        gres_item item;
        ok = parse_item(strsep(&rest, ","), &item, error) &&
             (!*item.name || (strcasecmp(item.name, "gpu") == 0
                                  ? add_gpus(&item, group, &typed, remarks, error)
                                  : add_other(&item, machine, group, remarks, error)));
    }
    ok = ok && give_types(&typed, machine, group, error);
    free(typed.items);
    free(copy);
    return ok;
}

bool bl_slurm_gres_equal(const char *a, const char *b)
{
    for (; *(a = past_sockets(a)) == *(b = past_sockets(b)); a++, b++)
        if (!*a)
            return true;
    return false;
}

bool bl_slurm_gres_conf_read(const char *path, bl_slurm_remarks *remarks, bl_error *error)
{
    bl_slurm_lines lines = {0};
    bool lacks_include;
    bool ok = bl_slurm_lines_read(&lines, path, &lacks_include, error) || lacks_include;
    for (size_t i = 0; ok && i < lines.count; i++) {
        const bl_slurm_line *line = &lines.items[i];
        const char *detection = bl_slurm_line_value(line, "AutoDetect");
        if (bl_slurm_line_value(line, "Cores") || bl_slurm_line_value(line, "CPUs") ||
            (detection && strcasecmp(detection, "off") != 0))
            ok = bl_slurm_ignore(remarks, BOUND_TO_CORES, NULL, error);
        if (bl_slurm_list_has(bl_slurm_line_value(line, "Flags"), "explicit"))
            ok = ok && bl_slurm_ignore(remarks, "Flags", "explicit", error);
    }
    bl_slurm_lines_free(&lines);
    return ok;
}
