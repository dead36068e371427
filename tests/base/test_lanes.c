#include "base/lanes.h"
#include "tests/support/scene.h"

TEST(vector_comparisons_equal_the_plain_loops)
{
    static const int32_t extremes[] = {INT32_MIN, -65536, -1, 0, 1, 255, 65536, INT32_MAX};
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, 1, "lanes", 0);
    for (int trial = 0; trial < 2000; trial++) {
        int32_t values[BL_LANES + 1];
        for (size_t i = 0; i < BL_COUNT(values); i++)
            values[i] = extremes[test_draw(rng, 0, BL_COUNT(extremes) - 1)];
        CHECK_INT(bl_lanes_below(values + 1, values[0]),
                  bl_lanes_below_plainly(values + 1, values[0]));
        CHECK_INT(bl_lanes_equal(values, values + 1), bl_lanes_equal_plainly(values, values + 1));
        const char *text = (const char *)values;
        CHECK_INT(bl_lanes_spelling(text + 1, *text), bl_lanes_spelling_plainly(text + 1, *text));
    }
}
