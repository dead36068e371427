#include "sim/plan/profile.h"

#include <string.h>

#include "base/assert.h"
#include "base/memory.h"

enum {
    STEPS_PER_CHANGE = 3, /* a move may split at its new end and both ends of what it frees */
    FEWEST_SPARES = 12,
    FRONT_STEPS = 48 /* beyond so many, searching and adding by lanes is faster than one by one */
};

static bool enlarge(bl_profile *profile, size_t capacity)
{
    bl_time *times = realloc(profile->times, capacity * sizeof *times);
    if (!times)
        return false;
    profile->times = times;
    /* Scans read whole lanes, and so past the sentinel. */
    int32_t *amounts = realloc(profile->free, (capacity + BL_LANES) * sizeof *amounts);
    if (!amounts)
        return false;
    memset(amounts + profile->capacity, 0,
           (capacity + BL_LANES - profile->capacity) * sizeof *amounts);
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

static void forget_holes(bl_profile *profile)
{
    if (profile->has_memos)
        memset(profile->memos.amount, 0, sizeof profile->memos.amount);
    profile->has_memos = false;
}

bool bl_profile_copy(bl_profile *copy, const bl_profile *profile)
{
    if (copy->capacity < profile->capacity && !enlarge(copy, profile->capacity))
        return false;
    move_steps(copy, 0, profile, profile->first, profile->end + 1);
    forget_holes(copy);
    copy->first = 0;
    copy->end = profile->end - profile->first;
    copy->repack_at = profile->repack_at;
    return true;
}

static size_t repack_point(size_t steps)
{
    return steps + steps / 2 + FEWEST_SPARES;
}

bl_profile_writer bl_profile_begin(bl_profile *profile, size_t most_steps)
{
    size_t needed = repack_point(most_steps) + STEPS_PER_CHANGE;
    if (needed > profile->capacity && !enlarge(profile, 2 * needed))
        return (bl_profile_writer){0};
    return (bl_profile_writer){profile->times, profile->free, .last = INT32_MIN};
}

void bl_profile_finish(bl_profile *profile, size_t steps_written)
{
    forget_holes(profile);
    profile->first = 0;
    profile->end = steps_written;
    profile->times[profile->end] = INT64_MAX;
    profile->free[profile->end] = INT32_MAX;
    profile->repack_at = repack_point(profile->end);
}

bool bl_profile_sum(bl_profile *sum, const bl_profile *profile, int32_t factor,
                    const bl_profile *other)
{
    BL_ASSERT(bl_profile_now(profile) == bl_profile_now(other));
    bl_profile_writer writer =
        bl_profile_begin(sum, bl_profile_steps(profile) + bl_profile_steps(other));
    if (!writer.times)
        return false;
    size_t a = profile->first, b = other->first;
    for (bl_time time = bl_profile_now(profile); time != INT64_MAX;) {
        bl_profile_append(&writer, time, profile->free[a] + factor * other->free[b]);
        bl_time next_a = profile->times[a + 1], next_b = other->times[b + 1];
        if (next_a == next_b) {
            time = next_a;
            a++, b++;
        } else if (next_a < next_b) {
            time = next_a;
            a++;
        } else {
            time = next_b;
            b++;
        }
    }
    bl_profile_finish(sum, writer.count);
    return true;
}

/* Drops the past and the spares, and leaves room for some more steps. */
static bool repack(bl_profile *profile)
{
    size_t count = 0;
    for (size_t step = profile->first; step < profile->end; step++)
        if (count == 0 || profile->free[step] != profile->free[count - 1])
            move_steps(profile, count++, profile, step, step + 1);
    move_steps(profile, count, profile, profile->end, profile->end + 1);
    profile->first = 0;
    profile->end = count;
    size_t repack_at = repack_point(count), needed = repack_at + STEPS_PER_CHANGE;
    if (needed > profile->capacity && !enlarge(profile, 2 * needed))
        return false;
    profile->repack_at = repack_at;
    return true;
}

static inline bool make_room(bl_profile *profile)
{
    return profile->end < profile->repack_at || repack(profile);
}

void bl_profile_advance(bl_profile *profile, bl_time now)
{
    BL_ASSERT(now >= bl_profile_now(profile));
    while (profile->times[profile->first + 1] <= now)
        profile->first++;
    profile->times[profile->first] = now;
}

/* The step that holds `time`, which is one of [first, end). */
static inline size_t step_at(const bl_profile *profile, size_t first, size_t end, bl_time time)
{
    for (size_t count = end - first; count > 1; count -= count / 2)
        first += profile->times[first + count / 2] <= time ? count / 2 : 0;
    return first;
}

/* The same in the whole profile. `hint` is where the step was last seen; insertions push steps only
 * a little further, so the next few are tried before a full search. */
static inline size_t step_near(const bl_profile *profile, size_t hint, bl_time time)
{
    enum {
        NEAR = 8
    };

    const bl_time *times = profile->times;
    if (hint < profile->first || hint + NEAR > profile->end || time < times[hint] ||
        time >= times[hint + NEAR])
        return step_at(profile, profile->first, profile->end, time);
    size_t step = hint;
    for (size_t i = 1; i < NEAR; i++)
        step += times[hint + i] <= time;
    return step;
}

/* The first spare after `step`, or else a new place behind the sentinel. */
static inline size_t take_spare(bl_profile *profile, size_t step)
{
    for (; step + 1 < profile->end; step += BL_LANES) {
        uint32_t spares = bl_lanes_equal(profile->free + step, profile->free + step + 1);
        if (spares && step + 1 + bl_lanes_first(spares) < profile->end)
            return step + 1 + bl_lanes_first(spares);
    }
    return ++profile->end;
}

/* Makes a step begin at `time`, which lies in `step`, and returns it. Later steps may shift. */
static inline size_t split(bl_profile *profile, size_t step, bl_time time)
{
    BL_ASSERT(profile->times[step] <= time && time < profile->times[step + 1]);
    BL_ASSERT(profile->end + 1 < profile->capacity);
    if (profile->times[step] == time)
        return step;
    move_steps(profile, step + 1, profile, step, take_spare(profile, step));
    profile->times[step + 1] = time;
    return step + 1;
}

static inline size_t split_from(bl_profile *profile, size_t first, bl_time time)
{
    return split(profile, step_at(profile, first, profile->end, time), time);
}

/* These steps are about to gain, which may lengthen holes that the memos know to be short. Such a
 * hole begins at most `longest` before the steps, so each memo still holds up to there. */
static void weaken_memos(bl_profile *profile, size_t first, size_t end, int32_t gain)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t step = first; step < end; step++) {
        least = BL_MIN(least, profile->free[step]);
        most = BL_MAX(most, profile->free[step]);
    }
    bl_hole_memos *memos = &profile->memos;
    for (uint32_t affected = bl_lanes_below(memos->amount, most + gain + 1) &
                             ~bl_lanes_below(memos->amount, least + 1);
         affected; affected &= affected - 1) {
        unsigned i = bl_lanes_first(affected);
        memos->until[i] = BL_MIN(memos->until[i], profile->times[first] - memos->longest[i]);
    }
}

static inline void add_to_steps(bl_profile *profile, size_t first, size_t end, int32_t amount)
{
    int32_t *amounts = profile->free;
    if (amount > 0 && first == profile->first)
        forget_holes(profile);
    else if (amount > 0 && profile->has_memos)
        weaken_memos(profile, first, end, amount);
    for (size_t step = first; step < end; step++)
        amounts[step] += amount;
}

/* Whether a change from now until then is one at the front. */
static inline bool is_in_front(const bl_profile *profile, bl_time until)
{
    return profile->first > 0 &&
           until <= profile->times[BL_MIN(profile->first + FRONT_STEPS, profile->end)];
}

/* Adds to the steps from now until then, of which `end` is the first to be left alone. */
static inline void add_in_front(bl_profile *profile, size_t end, bl_time until, int32_t amount)
{
    bl_time *times = profile->times;
    int32_t *amounts = profile->free;
    bool opens = times[end] > until, closes = !opens && amounts[end - 1] + amount == amounts[end];
    /* They slide down to open a place, or up to close one, and none is written before it is read.
     */
    size_t from = closes ? end - 1 : profile->first, stride = closes ? SIZE_MAX : 1,
           slide = (size_t)closes - (size_t)opens;
    for (size_t left = end - profile->first; left > 0; left--, from += stride) {
        times[from + slide] = times[from];
        amounts[from + slide] = amounts[from] + amount;
    }
    if (opens)
        times[end - 1] = until;
    profile->first += slide;
    if (amount > 0)
        forget_holes(profile);
}

__attribute__((noinline)) static bool add_anywhere(bl_profile *profile, bl_time start, bl_time end,
                                                   int32_t amount)
{
    if (!make_room(profile))
        return false;
    size_t first = start <= bl_profile_now(profile) ? profile->first
                                                    : split_from(profile, profile->first, start);
    add_to_steps(profile, first, split_from(profile, first, end), amount);
    return true;
}

bool bl_profile_add(bl_profile *profile, bl_time start, bl_time end, int32_t amount)
{
    if (end <= start || end <= bl_profile_now(profile))
        return true;
    if (start > bl_profile_now(profile) || !is_in_front(profile, end))
        return add_anywhere(profile, start, end, amount);
    size_t step = profile->first + 1;
    while (profile->times[step] < end)
        step++;
    add_in_front(profile, step, end, amount);
    return true;
}

int32_t bl_profile_free_at(const bl_profile *profile, bl_time time, bl_time *until)
{
    size_t step = step_at(profile, profile->first, profile->end, time);
    *until = profile->times[step + 1];
    return profile->free[step];
}

/* Walks over the holes for one amount: the runs of steps that have at least so much free. */
typedef struct walk {
    const bl_profile *profile;
    int32_t amount;
    size_t base;
    uint32_t lacking, edges; /* by step from `base`: has too little; opens or closes a hole */
} walk;

static inline void walk_on(walk *self, size_t base)
{
    uint32_t lacked = self->lacking >> (BL_LANES - 1);
    self->base = base;
    self->lacking = bl_lanes_below(self->profile->free + base, self->amount);
    self->edges = self->lacking ^ (self->lacking << 1 | lacked);
}

static inline walk walk_from(const bl_profile *profile, size_t step, int32_t amount)
{
    walk self = {.profile = profile, .amount = amount, .lacking = UINT32_MAX};
    walk_on(&self, step);
    return self;
}

/* The step that opens the next hole or closes this one, in turn. If that is not before `horizon`,
 * it may give any step that is not, and the walk is over. */
static inline size_t next_edge(walk *self, bl_time horizon)
{
    const bl_profile *profile = self->profile;
    while (!self->edges) {
        size_t next = BL_MIN(self->base + BL_LANES, profile->end);
        if (profile->times[next] >= horizon)
            return next;
        walk_on(self, next);
    }
    size_t edge = self->base + bl_lanes_first(self->edges);
    self->edges &= self->edges - 1;
    return BL_MIN(edge, profile->end);
}

/* Finds the first hole that lasts `duration` from `from`, which lies in step *first. The hole opens
 * at the new *first, and is long enough by step *end. Returns the start, or BL_NEVER if that would
 * be after `latest`. */
static inline bl_time find_hole(const bl_profile *profile, int32_t amount, bl_time duration,
                                bl_time from, bl_time latest, size_t *first, size_t *end)
{
    const bl_time *times = profile->times;
    walk holes = walk_from(profile, *first, amount);
    bl_time start;
    latest = BL_MIN(latest, BL_NEVER);
    do {
        *first = next_edge(&holes, latest + 1);
        start = BL_MAX(times[*first], from);
        if (start > latest)
            return BL_NEVER;
        *end = next_edge(&holes, start + duration);
    } while (times[*end] < start + duration);
    return start;
}

bl_time bl_profile_earliest(const bl_profile *profile, int32_t amount, bl_time duration,
                            bl_time from, bl_time latest)
{
    size_t first = profile->first, end;
    if (from > bl_profile_now(profile))
        first = step_at(profile, first, profile->end, from);
    return find_hole(profile, amount, duration, from, latest, &first, &end);
}

__attribute__((noinline)) static bool
take_anywhere(bl_profile *profile, int32_t amount, bl_time duration, bl_time latest, bl_time *start)
{
    if (!make_room(profile))
        return false;
    size_t first = profile->first, end;
    *start = find_hole(profile, amount, duration, INT64_MIN, latest, &first, &end);
    if (*start == BL_NEVER)
        return true;
    end = step_at(profile, first, end + 1, *start + duration);
    add_to_steps(profile, first, split(profile, end, *start + duration), -amount);
    return true;
}

bool bl_profile_take(bl_profile *profile, int32_t amount, bl_time duration, bl_time latest,
                     bl_time *start)
{
    bl_time now = bl_profile_now(profile), until = now + duration;
    *start = BL_NEVER;
    if (latest != now || !is_in_front(profile, until))
        return take_anywhere(profile, amount, duration, latest, start);
    size_t step = profile->first;
    do {
        if (profile->free[step] < amount)
            return true;
    } while (profile->times[++step] < until);
    add_in_front(profile, step, until, -amount);
    *start = now;
    return true;
}

/* Knuth's multiplicative hash, which spreads the round amounts that jobs ask for. */
static size_t memo_for(int32_t amount)
{
    return (uint32_t)amount * 2654435761U / (UINT32_MAX / BL_LANES + 1);
}

/* The first step before `end` that opens a hole of `duration`, or `end`. The step before `end` has
 * too little, so all those holes are closed. */
static inline size_t find_closed_hole(bl_profile *profile, int32_t amount, bl_time duration,
                                      size_t end)
{
    const bl_time *times = profile->times;
    bl_hole_memos *memos = &profile->memos;
    size_t memo = memo_for(amount);
    bool is_useful = memos->amount[memo] == amount && duration > memos->longest[memo];
    bl_time unknown_from = is_useful ? memos->until[memo] : bl_profile_now(profile);
    if (times[end - 1] - unknown_from < duration)
        return end;
    bl_time longest = is_useful ? memos->longest[memo] : 0;
    size_t first =
        is_useful ? step_near(profile, memos->hint[memo], memos->until[memo]) : profile->first;
    walk holes = walk_from(profile, first, amount);
    while ((first = next_edge(&holes, times[end])) < end) {
        bl_time length = times[next_edge(&holes, times[end])] - times[first];
        if (length >= duration)
            break;
        longest = BL_MAX(longest, length);
    }
    profile->has_memos = true;
    memos->amount[memo] = amount;
    memos->longest[memo] = longest;
    memos->hint[memo] = (uint32_t)BL_MIN(first, profile->end - 1);
    memos->until[memo] = times[memos->hint[memo]];
    return BL_MIN(first, end);
}

/* Moves as many of the batch as fit at step `first`. Step `last` is the one just before their old
 * start. */
static void move_batch(bl_profile *profile, bl_batch_place *batch, size_t first, size_t last)
{
    bl_time old_start = batch->start, new_end = profile->times[first] + batch->duration;
    batch->start = profile->times[first];
    batch->hint = (uint32_t)first - 1;
    /* Where the old and new places overlap, nothing changes. */
    bl_time until = BL_MIN(new_end, old_start);
    size_t end = split(profile, step_at(profile, first, last + 2, until), until);
    for (size_t step = first; batch->count > 1 && step < end; step++)
        if (profile->free[step] < (int64_t)batch->count * batch->amount)
            batch->count = (size_t)(profile->free[step] / batch->amount);
    int32_t amount = (int32_t)batch->count * batch->amount;
    add_to_steps(profile, first, end, -amount);
    first = split_from(profile, end, BL_MAX(new_end, old_start));
    bl_time old_end = old_start + batch->duration;
    add_to_steps(profile, first, split(profile, step_near(profile, first, old_end), old_end),
                 amount);
}

bool bl_profile_move_earlier(bl_profile *profile, bl_batch_place *batch)
{
    if (batch->start <= bl_profile_now(profile))
        return true;
    if (!make_room(profile))
        return false;
    size_t last = step_near(profile, batch->hint, batch->start - 1);
    batch->hint = (uint32_t)last;
    /* What it holds itself covers the rest, so a hole that reaches its start may be any length. */
    size_t first = last + 1;
    while (first > profile->first && profile->free[first - 1] >= batch->amount)
        first--;
    if (first > profile->first)
        first = find_closed_hole(profile, batch->amount, batch->duration, first);
    if (first <= last)
        move_batch(profile, batch, first, last);
    return true;
}

bl_time bl_profile_first_drop(const bl_profile *profile, int32_t *amount)
{
    walk holes = walk_from(profile, profile->first, bl_profile_free_now(profile));
    next_edge(&holes, BL_NEVER); /* opens now */
    size_t drop = next_edge(&holes, INT64_MAX);
    *amount = profile->free[drop < profile->end ? drop : profile->first];
    return drop < profile->end ? profile->times[drop] : BL_NEVER;
}
