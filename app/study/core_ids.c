#include "app/study/core_ids.h"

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

bool bl_core_ids_init(bl_core_ids *ids, const bl_experiment *experiment,
                      const bl_schedule *schedule, bl_error *error)
{
    *ids = (bl_core_ids){.of_job = bl_alloc(schedule->count, sizeof *ids->of_job, error)};
    bl_id_ranges free_ids = {0};
    bl_timeline timeline = {0};
    bool ok = ids->of_job && bl_timeline_init(&timeline, schedule, error) &&
              bl_vec_push(&free_ids, ((bl_id_range){0, experiment->site.machine.cores}), error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        const bl_change *change = &timeline.items[i];
        bl_range *held = &ids->of_job[change->job];
        if (change->starts) {
            held->first = ids->ranges.count;
            ok = take(&free_ids, 0, experiment->jobs[change->job].cores, &ids->ranges, error);
            held->count = ids->ranges.count - held->first;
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
    free(ids->of_job);
    *ids = (bl_core_ids){0};
}
