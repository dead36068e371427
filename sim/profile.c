#include "sim/profile.h"

#include <string.h>

#include "sim/base/memory.h"

static bool enlarge(bl_profile *profile, size_t capacity)
{
    bl_time *times = realloc(profile->times, capacity * sizeof *times);
    if (!times)
        return false;
    profile->times = times;
    int32_t *amounts = realloc(profile->free, capacity * sizeof *amounts);
    if (!amounts)
        return false;
    profile->free = amounts;
    profile->capacity = capacity;
    return true;
}

bool bl_profile_init(bl_profile *profile, int32_t amount)
{
    *profile = (bl_profile){.end = 1};
    if (!enlarge(profile, 64))
        return false;
    profile->times[0] = 0;
    profile->free[0] = amount;
    profile->times[1] = INT64_MAX;
    profile->free[1] = INT32_MAX;
    return true;
}

void bl_profile_free(bl_profile *profile)
{
    free(profile->times);
    free(profile->free);
    *profile = (bl_profile){0};
}

static void move_steps(bl_profile *to, size_t at, const bl_profile *from, size_t first, size_t end)
{
    memmove(to->times + at, from->times + first, (end - first) * sizeof *to->times);
    memmove(to->free + at, from->free + first, (end - first) * sizeof *to->free);
}

bool bl_profile_copy(bl_profile *copy, const bl_profile *profile)
{
    if (copy->capacity < profile->capacity && !enlarge(copy, profile->capacity))
        return false;
    move_steps(copy, 0, profile, profile->first, profile->end + 1);
    if (copy->has_memos)
        memset(copy->memos, 0, sizeof copy->memos);
    copy->has_memos = false;
    copy->first = 0;
    copy->end = profile->end - profile->first;
    return true;
}

/* Leaves room for the two steps that one change can add. */
static inline bool make_room(bl_profile *profile)
{
    if (profile->end + 3 <= profile->capacity)
        return true;
    size_t count = profile->end - profile->first;
    if (2 * count > profile->capacity && !enlarge(profile, 2 * profile->capacity))
        return false;
    move_steps(profile, 0, profile, profile->first, profile->end + 1);
    profile->first = 0;
    profile->end = count;
    return true;
}

void bl_profile_advance(bl_profile *profile, bl_time now)
{
    while (profile->times[profile->first + 1] <= now)
        profile->first++;
    profile->times[profile->first] = now;
}

/* The step that holds `time`, which is `from` or a later one. */
static size_t step_at(const bl_profile *profile, size_t from, bl_time time)
{
    for (size_t count = profile->end - from; count > 1; count -= count / 2)
        from += profile->times[from + count / 2] <= time ? count / 2 : 0;
    return from;
}

/* Makes a step begin at `time`, which lies in `step`, and returns it. */
static inline size_t split(bl_profile *profile, size_t step, bl_time time)
{
    if (profile->times[step] == time)
        return step;
    move_steps(profile, step + 1, profile, step, ++profile->end);
    profile->times[step + 1] = time;
    return step + 1;
}

static inline void merge_with_previous(bl_profile *profile, size_t step)
{
    if (step > profile->first && profile->free[step - 1] == profile->free[step]) {
        move_steps(profile, step, profile, step + 1, profile->end + 1);
        profile->end--;
    }
}

/* A hole that these steps are about to lengthen begins at most `longest` before them. */
static void weaken_memos(bl_profile *profile, size_t first, size_t end, int32_t gain)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t step = first; step < end; step++) {
        least = BL_MIN(least, profile->free[step]);
        most = BL_MAX(most, profile->free[step]);
    }
    for (bl_hole_memo *memo = profile->memos; memo < profile->memos + BL_HOLE_MEMOS; memo++) {
        bl_time safe = profile->times[first] - memo->longest;
        bool is_affected =
            (least < memo->amount) & (memo->amount <= most + gain) & (safe < memo->until);
        memo->until = is_affected ? safe : memo->until;
    }
}

static inline void add_to_steps(bl_profile *profile, size_t first, size_t end, int32_t amount)
{
    int32_t *amounts = profile->free;
    if (profile->has_memos && amount > 0)
        weaken_memos(profile, first, end, amount);
    for (size_t step = first; step < end; step++)
        amounts[step] += amount;
    merge_with_previous(profile, end);
    merge_with_previous(profile, first);
}

bool bl_profile_add(bl_profile *profile, bl_time start, bl_time end, int32_t amount)
{
    bool from_now = start <= bl_profile_now(profile);
    if (end <= start || end <= bl_profile_now(profile))
        return true;
    if (!make_room(profile))
        return false;
    size_t first =
        from_now ? profile->first : split(profile, step_at(profile, profile->first, start), start);
    add_to_steps(profile, first, split(profile, step_at(profile, first, end), end), amount);
    return true;
}

/* Finds the first run of steps [*first, *end) with `amount` free that lasts `duration`. Fails if it
 * would start after `latest`. */
static inline bool find_run(const bl_profile *profile, int32_t amount, bl_time duration,
                            bl_time latest, size_t *first, size_t *end)
{
    const bl_time *times = profile->times;
    const int32_t *amounts = profile->free;
    for (size_t step = profile->first;;) {
        while (amounts[step] < amount)
            step++;
        if (times[step] > latest)
            return false;
        bl_time until = times[step] + duration;
        *first = step++;
        while (times[step] < until && amounts[step] >= amount)
            step++;
        if (times[step] >= until) {
            *end = step;
            return true;
        }
    }
}

bl_time bl_profile_earliest(const bl_profile *profile, int32_t amount, bl_time duration,
                            bl_time latest)
{
    size_t first, end;
    return find_run(profile, amount, duration, latest, &first, &end) ? profile->times[first]
                                                                     : BL_NEVER;
}

bool bl_profile_take(bl_profile *profile, int32_t amount, bl_time duration, bl_time latest,
                     bl_time *start)
{
    size_t first, end;
    *start = BL_NEVER;
    if (!make_room(profile))
        return false;
    if (!find_run(profile, amount, duration, latest, &first, &end))
        return true;
    *start = profile->times[first];
    if (profile->times[end] != *start + duration)
        split(profile, end - 1, *start + duration);
    add_to_steps(profile, first, end, -amount);
    return true;
}

/* The first step before `end` that begins a hole of `duration`, or `end`. The step before `end`
 * has too little, so all those holes are closed. */
static size_t find_closed_hole(bl_profile *profile, int32_t amount, bl_time duration, size_t end)
{
    const bl_time *times = profile->times;
    const int32_t *amounts = profile->free;
    bl_hole_memo *memo = &profile->memos[(uint32_t)amount * 2654435761U >> 28];
    if (memo->amount != amount || duration <= memo->longest)
        *memo = (bl_hole_memo){.amount = amount};
    if (memo->until >= times[end])
        return end;
    profile->has_memos = true;
    size_t step = memo->until <= times[profile->first]
                      ? profile->first
                      : step_at(profile, profile->first, memo->until);
    for (;;) {
        while (amounts[step] < amount)
            step++;
        if (step >= end)
            break;
        size_t first = step;
        while (amounts[step] >= amount)
            step++;
        if (times[step] - times[first] >= duration) {
            memo->until = times[first];
            return first;
        }
        memo->longest = BL_MAX(memo->longest, times[step] - times[first]);
    }
    memo->until = times[BL_MIN(step, profile->end - 1)];
    return end;
}

bool bl_profile_move_earlier(bl_profile *profile, int32_t amount, bl_time duration, bl_time *start,
                             size_t *count)
{
    size_t most = *count;
    bl_time held = *start;
    *count = 0;
    if (held <= bl_profile_now(profile))
        return true;
    /* What it holds itself covers the rest, so a hole that reaches its start may be any length. */
    size_t end = step_at(profile, profile->first, held - 1) + 1, first = end;
    while (first > profile->first && profile->free[first - 1] >= amount)
        first--;
    if (first > profile->first)
        first = find_closed_hole(profile, amount, duration, first);
    if (first == end)
        return true;
    *start = profile->times[first];
    bl_time until = BL_MIN(*start + duration, held);
    int32_t least = INT32_MAX;
    for (size_t step = first; most > 1 && profile->times[step] < until; step++)
        least = BL_MIN(least, profile->free[step]);
    *count = most > 1 ? BL_MIN(most, (size_t)(least / amount)) : 1;
    int32_t moved = (int32_t)*count * amount;
    /* Where the old and new slots overlap, nothing changes. */
    return bl_profile_add(profile, *start, until, -moved) &&
           bl_profile_add(profile, BL_MAX(*start + duration, held), held + duration, moved);
}

bl_time bl_profile_first_drop(const bl_profile *profile, int32_t *amount)
{
    *amount = bl_profile_free_now(profile);
    for (size_t step = profile->first + 1; step < profile->end; step++)
        if (profile->free[step] < *amount) {
            *amount = profile->free[step];
            return profile->times[step];
        }
    return BL_NEVER;
}
