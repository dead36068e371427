#include <math.h>

#include <gsl/gsl_randist.h>

#include "app/questions/tune/gain.h"
#include "tests/support/scene.h"

enum {
    BLOCKS = 12,
    TRIALS = 2000
};

static bl_jackknife of_blocks(const double *means, size_t count)
{
    double sums[BL_BLOCKS_MAX] = {0}, counts[BL_BLOCKS_MAX] = {0};
    for (size_t b = 0; b < count; b++) {
        sums[b] = means[b];
        counts[b] = 1;
    }
    return bl_jackknife_of_mean(sums, counts);
}

/* Blocks differ severalfold in how busy they are, and each replay has noise of its own. */
static double coverage(double true_gain)
{
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, 1, "blocks", (uint64_t)trial);
        double before[BLOCKS], after[BLOCKS];
        for (size_t b = 0; b < BLOCKS; b++) {
            double level = gsl_ran_lognormal(rng, 4, 0.7);
            before[b] = level * gsl_ran_lognormal(rng, 0, 0.2);
            after[b] = level * gsl_ran_lognormal(rng, 0, 0.2) * (1 - true_gain);
        }
        bl_jackknife first = of_blocks(before, BLOCKS), second = of_blocks(after, BLOCKS);
        bl_gain gain = bl_gain_of(&first, &second, true);
        covered += gain.low <= true_gain && true_gain <= gain.high;
    }
    return (double)covered / TRIALS;
}

TEST(the_interval_of_a_gain_holds_the_truth_about_95_times_in_100)
{
    CHECK_NEAR(coverage(0), 0.95, 0.02);
    CHECK_NEAR(coverage(0.4), 0.95, 0.02);
    CHECK_NEAR(coverage(0.8), 0.95, 0.02);
    CHECK(coverage(0.97) > 0.93);
}

TEST(a_wait_that_falls_to_nothing_gains_all_of_it_and_no_more)
{
    bl_jackknife before = of_blocks((double[]){900, 20, 300, 50}, 4),
                 after = of_blocks((double[]){0, 0, 0, 0}, 4);
    bl_gain gain = bl_gain_of(&before, &after, true);
    CHECK(gain.fraction == 1 && gain.high == 1 && gain.low > 0.5);
    gain = bl_gain_of(&after, &after, true);
    CHECK(gain.fraction == 0 && isnan(gain.low));
}

TEST(what_is_left_of_a_long_wait_may_vary_without_casting_doubt_on_the_gain)
{
    bl_jackknife before = of_blocks((double[]){20000, 50000, 90000}, 3),
                 after = of_blocks((double[]){0, 3000, 0}, 3);
    CHECK(bl_gain_of(&before, &after, true).low > 0.8);
}

TEST(a_gain_in_one_block_alone_is_within_noise)
{
    bl_jackknife before = of_blocks((double[]){0, 0, 90000, 0, 0, 0}, 6),
                 after = of_blocks((double[]){0, 0, 0, 0, 0, 0}, 6);
    CHECK(bl_gain_of(&before, &after, true).low < 0);
}

TEST(two_blocks_give_no_interval)
{
    bl_jackknife before = of_blocks((double[]){10, 30}, 2),
                 after = of_blocks((double[]){20, 40}, 2);
    bl_gain gain = bl_gain_of(&before, &after, false);
    CHECK(gain.fraction == 0.5 && isnan(gain.low) && isnan(gain.high));
}
