#include "app/measure/core_ids.h"

#include <string.h>

#include "sim/timeline.h"

/* The first free range that ends after `core`. */
static size_t locate(const bl_id_ranges *free_ids, int32_t core)
{
    size_t low = 0, high = free_ids->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (free_ids->items[middle].end <= core)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool insert_at(bl_id_ranges *ranges, size_t at, bl_id_range range, bl_error *error)
{
    if (!bl_vec_reserve(ranges, ranges->count + 1, error))
        return false;
    memmove(ranges->items + at + 1, ranges->items + at, (ranges->count++ - at) * sizeof range);
    ranges->items[at] = range;
    return true;
}

static void remove_at(bl_id_ranges *ranges, size_t at)
{
    memmove(ranges->items + at, ranges->items + at + 1,
            (--ranges->count - at) * sizeof *ranges->items);
}

/* Moves up to `count` of the lowest free ids from `from` on into `taken`. */
static bool take(bl_id_ranges *free_ids, int32_t from, int32_t count, bl_id_ranges *taken,
                 bl_error *error)
{
    for (size_t at = locate(free_ids, from); count > 0 && at < free_ids->count;) {
        bl_id_range *source = &free_ids->items[at], whole = *source;
        bl_id_range part = {.first = BL_MAX(whole.first, from)};
        part.end = part.first + BL_MIN(count, whole.end - part.first);
        count -= part.end - part.first;
        source->first = part.end;
        if (source->first == source->end)
            remove_at(free_ids, at);
        if (whole.first < part.first &&
            !insert_at(free_ids, at++, (bl_id_range){whole.first, part.first}, error))
            return false;
        if (!bl_vec_push(taken, part, error))
            return false;
    }
    return true;
}

static bool give_back(bl_id_ranges *free_ids, bl_id_range range, bl_error *error)
{
    size_t at = locate(free_ids, range.first);
    if (at < free_ids->count && free_ids->items[at].first == range.end) {
        range.end = free_ids->items[at].end;
        remove_at(free_ids, at);
    }
    if (at == 0 || free_ids->items[at - 1].end != range.first)
        return insert_at(free_ids, at, range, error);
    free_ids->items[at - 1].end = range.end;
    return true;
}

/* Cores are numbered through the nodes in order. */
static int32_t first_core_of(const bl_machine *machine, int32_t node)
{
    const bl_node_group *own = bl_machine_group_of(machine, node);
    int32_t core = (node - own->first) * own->each.cores;
    for (const bl_node_group *group = machine->groups.items; group < own; group++)
        core += group->count * group->each.cores;
    return core;
}

static bool take_for_stint(bl_id_ranges *free_ids, const bl_machine *machine,
                           const bl_schedule *schedule, bl_stint stint, bl_id_ranges *taken,
                           bl_error *error)
{
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    bool ok = parcels.count > 0 || take(free_ids, 0, stint.amount.cores, taken, error);
    BL_EACH_PARCEL (parcel, parcels) {
        int32_t first = first_core_of(machine, parcel->node), cores = parcel->amount.cores,
                each = bl_machine_group_of(machine, parcel->node)->each.cores;
        int32_t at_once = cores == each ? parcel->count : 1;
        for (int32_t i = 0; ok && i < parcel->count; i += at_once)
            ok = take(free_ids, first + i * each, at_once * cores, taken, error);
    }
    return ok;
}

/* Joins the touching ranges among those from `held->first` on, and sets `held->count`. */
static void join_neighbours(bl_id_ranges *ranges, bl_range *held)
{
    bl_id_range *own = ranges->items + held->first;
    for (size_t i = 0; i < ranges->count - held->first; i++) {
        if (held->count > 0 && own[held->count - 1].end == own[i].first)
            own[held->count - 1].end = own[i].end;
        else
            own[held->count++] = own[i];
    }
    ranges->count = held->first + held->count;
}

bool bl_core_ids_init(bl_core_ids *ids, const bl_machine *machine, const bl_schedule *schedule,
                      bl_error *error)
{
    *ids = (bl_core_ids){
        .of_stint = bl_alloc(bl_schedule_stint_count(schedule), sizeof *ids->of_stint, error)};
    bl_id_ranges free_ids = {0};
    bl_timeline timeline = {0};
    /* A recorded schedule may exceed its machine, so numbers go on past the last core. */
    bool ok = ids->of_stint && bl_timeline_init(&timeline, schedule, error) &&
              bl_vec_push(&free_ids, ((bl_id_range){0, INT32_MAX}), error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        const bl_change *change = &timeline.items[i];
        bl_range *held = &ids->of_stint[change->stint];
        if (change->starts) {
            held->first = ids->ranges.count;
            ok = take_for_stint(&free_ids, machine, schedule,
                                bl_schedule_stint(schedule, change->stint), &ids->ranges, error);
            if (ok)
                join_neighbours(&ids->ranges, held);
        }
        for (size_t r = 0; ok && !change->starts && r < held->count; r++)
            ok = give_back(&free_ids, ids->ranges.items[held->first + r], error);
    }
    free(timeline.items);
    free(free_ids.items);
    return ok;
}

void bl_core_ids_free(bl_core_ids *ids)
{
    free(ids->ranges.items);
    free(ids->of_stint);
    *ids = (bl_core_ids){0};
}
