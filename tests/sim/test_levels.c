#include "base/random.h"
#include "sim/check/levels.h"
#include "tests/support/test.h"

TEST(levels_answer_as_a_plain_array_does)
{
    gsl_rng *rng = bl_random_open(&(bl_random){0}, 1, "levels", 0);
    for (size_t places = 1; places <= 33; places++) {
        int64_t plain[33] = {0};
        bl_levels levels;
        CHECK_OK(bl_levels_init(&levels, places, &test_error));
        for (int step = 0; step < 200; step++) {
            size_t first = gsl_rng_uniform_int(rng, places),
                   count = gsl_rng_uniform_int(rng, places - first + 1);
            int64_t amount = (int64_t)gsl_rng_uniform_int(rng, 9) - 4,
                    mark = (int64_t)gsl_rng_uniform_int(rng, 12);
            bl_levels_raise(&levels, first, count, amount);
            for (size_t i = first; i < first + count; i++)
                plain[i] += amount;
            size_t over = 0;
            while (over < places && plain[over] <= mark)
                over++;
            CHECK_INT(bl_levels_first_over(&levels, mark), over < places ? over : BL_NO_PLACE);
        }
        free(levels.spans);
    }
}
