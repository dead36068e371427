/* A level at each of many places in a row, all 0 at first. Raising a range of them, and finding the
 * first that is over a mark, take logarithmic time. The checker has this to itself: it shares no
 * structure with the plan, whose work it checks. */
#ifndef BL_SIM_CHECK_LEVELS_H
#define BL_SIM_CHECK_LEVELS_H

#include <stdint.h>

#include "base/memory.h"

#define BL_NO_PLACE SIZE_MAX

/* A binary tree whose leaves are the steps from each place's level to the next one's. */
typedef struct bl_levels {
    struct bl_rise {
        int64_t total, peak; /* over a span: the sum of its steps, and the highest partial sum */
    } * spans;               /* the root is at 1, and the halves of i are at 2i and 2i + 1 */

    size_t leaves;
} bl_levels;

/* The caller frees `spans`. */
bool bl_levels_init(bl_levels *levels, size_t places, bl_error *error);

/* `amount` may be negative. */
void bl_levels_raise(bl_levels *levels, size_t first, size_t count, int64_t amount);

/* BL_NO_PLACE if no level is over the mark, which must not be negative. */
size_t bl_levels_first_over(const bl_levels *levels, int64_t mark);

#endif
