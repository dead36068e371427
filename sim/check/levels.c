#include "sim/check/levels.h"

bool bl_levels_init(bl_levels *levels, size_t places, bl_error *error)
{
    /* One more than the places, for the step down after the last. */
    levels->leaves = 1;
    while (levels->leaves <= places)
        levels->leaves *= 2;
    levels->spans = bl_alloc(2 * levels->leaves, sizeof *levels->spans, error);
    return levels->spans != NULL;
}

static void join_halves(struct bl_rise *spans, size_t at)
{
    struct bl_rise left = spans[2 * at], right = spans[2 * at + 1];
    spans[at] =
        (struct bl_rise){left.total + right.total, BL_MAX(left.peak, left.total + right.peak)};
}

void bl_levels_raise(bl_levels *levels, size_t first, size_t count, int64_t amount)
{
    if (amount == 0)
        return;
    struct bl_rise *spans = levels->spans;
    size_t up = levels->leaves + first, down = up + count;
    spans[up].peak = spans[up].total += amount;
    spans[down].peak = spans[down].total -= amount;
    for (up /= 2, down /= 2; up > 0; up /= 2, down /= 2) {
        join_halves(spans, up);
        if (down != up)
            join_halves(spans, down);
    }
}

size_t bl_levels_first_over(const bl_levels *levels, int64_t mark)
{
    const struct bl_rise *spans = levels->spans;
    if (spans[1].peak <= mark)
        return BL_NO_PLACE;
    size_t at = 1;
    while (at < levels->leaves) {
        at *= 2;
        if (spans[at].peak <= mark)
            mark -= spans[at++].total;
    }
    return at - levels->leaves;
}
