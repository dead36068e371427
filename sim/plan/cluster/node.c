#include "sim/plan/cluster/node.h"

#include <string.h>

static void remove_steps(bl_steps *steps, size_t first, size_t count)
{
    steps->count -= count;
    memmove(steps->items + first, steps->items + first + count,
            (steps->count - first) * sizeof(bl_step));
}

/* Makes a step begin at `time`, which lies in step `from` or later, and returns it. */
static size_t split(bl_steps *steps, size_t from, bl_time time)
{
    while (from + 1 < steps->count && steps->items[from + 1].time <= time)
        from++;
    if (steps->items[from].time == time)
        return from;
    memmove(steps->items + from + 1, steps->items + from,
            (steps->count++ - from) * sizeof(bl_step));
    steps->items[from + 1].time = time;
    return from + 1;
}

static void merge_with_previous(bl_steps *steps, size_t at)
{
    if (at > 0 && bl_resources_equal(&steps->items[at - 1].free, &steps->items[at].free))
        remove_steps(steps, at, 1);
}

static bool is_drop(const bl_steps *steps, size_t at)
{
    return at > 0 && !bl_resources_cover(&steps->items[at].free, &steps->items[at - 1].free);
}

/* Steps `first` to `last` - 1 have changed alike, so drops can come or go only at those two. */
static void update_last_drop(bl_steps *steps, size_t first, size_t last)
{
    const bl_step *items = steps->items;
    if (items[last].time < steps->last_drop)
        return;
    if (is_drop(steps, last)) {
        steps->last_drop = items[last].time;
    } else if (items[first].time > steps->last_drop) {
        if (is_drop(steps, first))
            steps->last_drop = items[first].time;
    } else if (items[first].time == steps->last_drop || items[last].time == steps->last_drop) {
        size_t at = items[last].time == steps->last_drop ? last : first;
        while (at > 0 && !is_drop(steps, at))
            at--;
        steps->last_drop = at > 0 ? items[at].time : 0;
    }
}

bool bl_steps_add(bl_steps *steps, bl_time now, bl_time start, bl_time end,
                  const bl_resources *amount, int sign)
{
    bl_error unused;
    start = BL_MAX(start, now);
    if (end <= start)
        return true;
    if (!bl_vec_reserve(steps, steps->count + 2, &unused))
        return false;
    size_t past = bl_steps_at(steps, now);
    if (past > 0)
        remove_steps(steps, 0, past);
    steps->items[0].time = now;
    size_t first = split(steps, 0, start), last = split(steps, first, end);
    for (bl_step *step = steps->items + first; step < steps->items + last; step++) {
        step->free.cores += sign * amount->cores;
        step->free.gpus += sign * amount->gpus;
        step->free.memory += sign * amount->memory;
    }
    update_last_drop(steps, first, last);
    merge_with_previous(steps, last);
    merge_with_previous(steps, first);
    return true;
}

bool bl_steps_agree(const bl_steps *a, const bl_steps *b, bl_time now)
{
    const bl_step *of_a = a->items + a->count - 1, *of_b = b->items + b->count - 1;
    for (; bl_resources_equal(&of_a->free, &of_b->free); of_a--, of_b--)
        if (of_a->time != of_b->time || of_a->time <= now)
            return of_a->time <= now && of_b->time <= now;
    return false;
}

bl_time bl_steps_earliest(const bl_steps *steps, const bl_resources *need, bl_time from,
                          bl_time latest, bl_time duration)
{
    for (size_t at = bl_steps_at(steps, from);
         from <= latest && at < steps->count && steps->items[at].time < from + duration; at++) {
        if (!bl_resources_cover(&steps->items[at].free, need))
            from = at + 1 < steps->count ? steps->items[at + 1].time : BL_NEVER;
        else if (steps->items[at].time >= steps->last_drop)
            break;
    }
    return from <= latest ? from : BL_NEVER;
}

bl_time bl_steps_next_rise(const bl_steps *steps, bl_time time)
{
    for (size_t at = bl_steps_at(steps, time) + 1; at < steps->count; at++)
        if (!bl_resources_cover(&steps->items[at - 1].free, &steps->items[at].free))
            return steps->items[at].time;
    return BL_NEVER;
}
