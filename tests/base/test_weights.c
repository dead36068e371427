#include "base/memory.h"
#include "base/random.h"
#include "base/weights.h"
#include "tests/support/test.h"

TEST(tables_equal_those_of_gsl)
{
    double weights[200];
    gsl_rng *rng = bl_random_open(&(bl_random){0}, 1, "weights", 0);
    for (size_t count = 1; count <= BL_COUNT(weights); count++) {
        /* Small whole weights make ties with the mean, and zeros. */
        for (size_t i = 0; i < count; i++)
            weights[i] = count % 2 ? gsl_rng_uniform(rng) : (double)gsl_rng_uniform_int(rng, 3);
        weights[0] += 1;
        gsl_ran_discrete_t *ours = bl_weights_table(count, weights, &test_error),
                           *theirs = gsl_ran_discrete_preproc(count, weights);
        for (size_t i = 0; i < count; i++) {
            CHECK_INT(ours->A[i], theirs->A[i]);
            CHECK_NEAR(ours->F[i], theirs->F[i], 0);
        }
        gsl_ran_discrete_free(ours);
        gsl_ran_discrete_free(theirs);
    }
}
