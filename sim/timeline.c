#include "sim/timeline.h"

#include "base/radix.h"

static void add_changes(bl_timeline *timeline, const bl_schedule *schedule, bool starts)
{
    for (uint32_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.end > stint.start)
            timeline->items[timeline->count++] =
                (bl_change){starts ? stint.start : stint.end, i, starts};
    }
}

bool bl_timeline_init(bl_timeline *timeline, const bl_schedule *schedule, bl_error *error)
{
    *timeline = (bl_timeline){0};
    if (!bl_vec_reserve(timeline, 2 * bl_schedule_stint_count(schedule), error))
        return false;
    add_changes(timeline, schedule, false);
    add_changes(timeline, schedule, true);
    return bl_sort_by_key(timeline->items, timeline->count, sizeof *timeline->items, error);
}
