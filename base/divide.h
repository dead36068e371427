/* Division of whole numbers with a stated rounding. C's own rounds towards zero, which is wrong for
 * times before an origin. Every divisor must be positive. */
#ifndef BL_BASE_DIVIDE_H
#define BL_BASE_DIVIDE_H

#include <stdint.h>

static inline int64_t bl_divide_down(int64_t amount, int64_t divisor)
{
    return amount / divisor - (amount % divisor < 0);
}

/* What that leaves, which is never negative. */
static inline int64_t bl_modulo(int64_t amount, int64_t divisor)
{
    int64_t rest = amount % divisor;
    return rest < 0 ? rest + divisor : rest;
}

/* For these two, `amount` must not be negative. */
static inline int64_t bl_divide_up(int64_t amount, int64_t divisor)
{
    return (amount + divisor - 1) / divisor;
}

static inline int64_t bl_round_up(int64_t amount, int64_t unit)
{
    return bl_divide_up(amount, unit) * unit;
}

#endif
