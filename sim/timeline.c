#include "sim/timeline.h"

static int compare_changes(const void *left, const void *right)
{
    const bl_change *a = left, *b = right;
    if (a->time != b->time)
        return BL_COMPARE(a->time, b->time);
    return a->starts != b->starts ? BL_COMPARE(a->starts, b->starts)
                                  : BL_COMPARE(a->stint, b->stint);
}

bool bl_timeline_init(bl_timeline *timeline, const bl_schedule *schedule, bl_error *error)
{
    *timeline = (bl_timeline){0};
    if (!bl_vec_reserve(timeline, 2 * bl_schedule_stint_count(schedule), error))
        return false;
    for (uint32_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.end > stint.start) {
            timeline->items[timeline->count++] = (bl_change){stint.start, i, true};
            timeline->items[timeline->count++] = (bl_change){stint.end, i, false};
        }
    }
    bl_sort(timeline->items, timeline->count, sizeof *timeline->items, compare_changes);
    return true;
}
