#include "sim/timeline.h"

static int compare_changes(const void *left, const void *right)
{
    const bl_change *a = left, *b = right;
    if (a->time != b->time)
        return BL_COMPARE(a->time, b->time);
    return a->starts != b->starts ? BL_COMPARE(a->starts, b->starts) : BL_COMPARE(a->job, b->job);
}

bool bl_timeline_init(bl_timeline *timeline, const bl_schedule *schedule, bl_error *error)
{
    *timeline = (bl_timeline){0};
    if (!bl_vec_reserve(timeline, 2 * schedule->count, error))
        return false;
    for (uint32_t job = 0; job < schedule->count; job++) {
        const bl_outcome *outcome = &schedule->outcomes[job];
        if (bl_outcome_ran(outcome)) {
            timeline->items[timeline->count++] = (bl_change){outcome->start, job, true};
            timeline->items[timeline->count++] = (bl_change){outcome->end, job, false};
        }
    }
    bl_sort(timeline->items, timeline->count, sizeof *timeline->items, compare_changes);
    return true;
}
