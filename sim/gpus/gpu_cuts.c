#include "sim/gpus/gpu_cuts.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "sim/gpus/gpu_types.h"
#include "sim/gpus/mig.h"

#define DEVICES_MAX 1024

typedef struct slice_list {
    BL_VEC(bl_slice_count) kinds;
    int32_t devices;
    double gpus; /* the sum of their fractions */
} slice_list;

static bool add_slices(slice_list *list, bl_mig_slice slice, int64_t count, bl_error *error)
{
    if (count < 0 || count > DEVICES_MAX - list->devices)
        return bl_fail(error, "give from 0 to %d slices for a node", DEVICES_MAX);
    list->devices += (int32_t)count;
    list->gpus += (double)count * bl_slice_fraction(&slice);
    return count == 0 ||
           bl_vec_push(&list->kinds, ((bl_slice_count){slice, (int32_t)count}), error);
}

/* Sets how many slices a group's `mig` has, and how many GPUs they take. */
static bool read_mig(const char *text, int32_t *devices, int32_t *gpus, bl_error *error)
{
    slice_list list = {0};
    char *copy = bl_strdup(text, error);
    bool ok = copy != NULL;
    for (char *rest = copy; ok && rest;) {
        char *number = strsep(&rest, ",");
        const char *type = strsep(&number, ":");
        bl_mig_slice slice;
        int64_t count;
        ok = bl_slice_parse(type, &slice) && number
                 ? bl_parse_integer(number, &count, error) && add_slices(&list, slice, count, error)
                 : bl_fail(error,
                           "'%.60s' is no profile with a count; give a node's slices of 1g, 2g, "
                           "3g, 4g or 7g, as in 3g.20gb:1,1g.5gb:4, or none",
                           type);
    }
    ok = ok && bl_gpus_to_cut(list.kinds.items, list.kinds.count, gpus, error);
    *devices = list.devices;
    free(list.kinds.items);
    free(copy);
    return ok;
}

bool bl_group_join_gpus(bl_machine *machine, bl_node_group *group, bl_error *error)
{
    if (!group->cut.gpus)
        return true;
    char *type = group->cut.whole_type;
    group->each.gpus = group->cut.gpus;
    group->cut = (bl_gpu_cut){.mig = group->cut.mig};
    bool ok = bl_group_set_gpu_types(machine, group, type, error);
    free(type);
    return ok;
}

static bool cut(bl_machine *machine, bl_node_group *group, bl_error *error)
{
    int32_t devices, taken;
    if (group->counts_gpu_types || (group->gpu_type && bl_is_slice(group->gpu_type)))
        return bl_fail(error, "it cuts GPUs of one type; give a gpu_type such as a100, or none");
    if (!read_mig(group->cut.mig, &devices, &taken, error))
        return false;
    int32_t whole = group->each.gpus - taken;
    if (whole < 0)
        return bl_fail(error, "those slices need %s on each node, but gpus is %d",
                       bl_human_tally(taken, "GPU").text, group->each.gpus);
    char *list = whole > 0 && group->gpu_type
                     ? bl_format(error, "%s:%d,%s", group->gpu_type, whole, group->cut.mig)
                     : bl_strdup(group->cut.mig, error);
    group->cut.whole_type = group->gpu_type;
    group->gpu_type = NULL;
    group->cut.gpus = group->each.gpus;
    group->each.gpus = whole + devices;
    bool ok = list && bl_group_set_gpu_types(machine, group, list, error);
    free(list);
    return ok;
}

static bool list_slices(const bl_machine *machine, const bl_node_group *group, slice_list *list,
                        bl_error *error)
{
    bl_mig_slice slice;
    const char *type;
    int32_t count;
    for (size_t i = 0; (type = bl_group_gpu_type(machine, group, i, &count)); i++)
        if (bl_slice_parse(type, &slice) && !add_slices(list, slice, count, error))
            return false;
    return true;
}

/* A site's own list of types is never wrong, but may be that of a node with unlike GPUs. */
static bool infer_cut(const bl_machine *machine, bl_node_group *group, const slice_list *list,
                      bl_error *error)
{
    int32_t taken;
    if (!bl_gpus_to_cut(list->kinds.items, list->kinds.count, &taken, &(bl_error){""}))
        taken = (int32_t)ceil(list->gpus - 1e-9);
    const char *type = bl_group_whole_gpu_type(machine, group);
    free(group->cut.whole_type);
    group->cut = (bl_gpu_cut){.gpus = taken ? group->each.gpus - list->devices + taken : 0};
    return !taken || !type || (group->cut.whole_type = bl_strdup(type, error));
}

static bool take_stock(const bl_machine *machine, bl_node_group *group, bl_error *error)
{
    slice_list list = {0};
    bool ok = list_slices(machine, group, &list, error) &&
              (group->cut.mig || infer_cut(machine, group, &list, error));
    free(list.kinds.items);
    group->cut.slices = list.devices;
    if (list.devices > 0 && group->each.gpus > 0)
        group->cut.mean_fraction = (group->each.gpus - list.devices + list.gpus) / group->each.gpus;
    return ok;
}

bool bl_group_set_mig(bl_machine *machine, bl_node_group *group, const char *list, bl_error *error)
{
    int32_t devices = 0, gpus;
    if ((strcasecmp(list, "none") != 0 && !read_mig(list, &devices, &gpus, error)) ||
        (!group->cut.mig && !take_stock(machine, group, error)) ||
        !bl_group_join_gpus(machine, group, error))
        return false;
    free(group->cut.mig);
    group->cut.mig = devices ? bl_strdup(list, error) : NULL;
    return group->cut.mig || !devices;
}

bool bl_machine_cut_gpus(bl_machine *machine, bl_error *error)
{
    machine->has_slices = false;
    for (size_t g = 0; g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        if (group->cut.mig && !group->cut.gpus && !cut(machine, group, error))
            return bl_fail_in(error, "nodes.%.60s: mig", group->name);
        if (!take_stock(machine, group, error))
            return false;
        machine->has_slices |= group->cut.slices > 0 && group->count > 0;
    }
    uint32_t row;
    bool counts_whole =
        machine->has_slices || bl_machine_find_resource(machine, BL_WHOLE_GPUS, &row);
    for (size_t g = 0; counts_whole && g < machine->groups.count; g++) {
        bl_node_group *group = &machine->groups.items[g];
        if (!bl_machine_stock(machine, group, bl_resource_type_of(BL_WHOLE_GPUS),
                              strchr(BL_WHOLE_GPUS, '.') + 1,
                              BL_MAX(group->each.gpus - group->cut.slices, 0), error))
            return false;
    }
    return true;
}

int64_t bl_machine_physical_gpus(const bl_machine *machine)
{
    int64_t gpus = 0;
    for (size_t g = 0; g < machine->groups.count; g++)
        gpus += (int64_t)machine->groups.items[g].count *
                bl_group_physical_gpus(&machine->groups.items[g]);
    return gpus;
}
