#include <math.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "app/measure/statistics.h"
#include "tests/support/scene.h"

enum {
    SAMPLE_MAX = 6000
};

/* From many ties to many orders of magnitude, with both signs. */
static double draw_value(gsl_rng *rng, int kind)
{
    double unit = gsl_rng_uniform(rng);
    const double values[] = {floor(3 * unit), unit < 0.5 ? 0 : exp(30 * unit), 100 + unit,
                             sinh(60 * unit - 30), unit < 0.95 ? 7 : 1e6 * unit};
    return values[kind];
}

TEST(percentiles_equal_those_of_the_sorted_sample)
{
    static double sample[SAMPLE_MAX], sorted[SAMPLE_MAX];
    for (int trial = 0; trial < 100; trial++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, 1, "sample", (uint64_t)trial);
        size_t count = trial < 10 ? (size_t)trial + 1 : (size_t)test_draw(rng, 1, SAMPLE_MAX);
        for (size_t i = 0; i < count; i++)
            sample[i] = sorted[i] = draw_value(rng, trial % 5);
        gsl_sort(sorted, 1, count);
        cJSON *parent = cJSON_CreateObject(),
              *found = bl_add_distribution(parent, "x", sample, count);
        const char *const keys[] = {"p50", "p95", "p99", "max"};
        const double shares[] = {0.5, 0.95, 0.99, 1};
        for (size_t k = 0; k < BL_COUNT(keys); k++) {
            double expected = gsl_stats_quantile_from_sorted_data(sorted, 1, count, shares[k]);
            CHECK_NEAR(bl_json_number(found, keys[k]), expected, 1e-12 * (1 + fabs(expected)));
        }
        cJSON_Delete(parent);
    }
}
