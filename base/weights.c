/* Walker's alias method, as in Knuth, TAOCP volume 2, section 3.4.1. A draw picks one of K equally
 * likely bins. Bin i gives outcome i with the chance F[i], and otherwise its alias A[i]. So an
 * outcome that is rarer than the mean has its bin topped up by one that is commoner. */
#include "base/weights.h"

#include "base/memory.h"

/* `stacks` holds two stacks of outcomes whose bins are not yet filled. Those under the mean grow
 * from its start, and the others from its end. */
static void fill_bins(gsl_ran_discrete_t *table, double *chances, size_t *stacks)
{
    size_t count = table->K, smalls = 0, top_big = count;
    double mean = 1.0 / (double)count;
    for (size_t i = 0; i < count; i++) {
        stacks[chances[i] < mean ? smalls++ : --top_big] = i;
        table->A[i] = i;
        table->F[i] = 1;
    }
    while (smalls > 0 && top_big < count) {
        size_t small = stacks[--smalls], big = stacks[top_big++];
        table->A[small] = big;
        table->F[small] = (double)count * chances[small];
        chances[big] -= mean - chances[small];
        if (chances[big] != mean)
            stacks[chances[big] < mean ? smalls++ : --top_big] = big;
    }
    /* GSL compares F with the uniform number that also chose the bin. */
    for (size_t i = 0; i < count; i++)
        table->F[i] = (table->F[i] + (double)i) / (double)count;
}

gsl_ran_discrete_t *bl_weights_table(size_t count, const double *weights, bl_error *error)
{
    gsl_ran_discrete_t *table = bl_alloc(1, sizeof *table, error);
    if (!table)
        return NULL;
    *table = (gsl_ran_discrete_t){.K = count,
                                  .A = bl_alloc(count, sizeof *table->A, error),
                                  .F = bl_alloc(count, sizeof *table->F, error)};
    double *chances = bl_alloc(count, sizeof *chances, error);
    size_t *stacks = bl_alloc(count, sizeof *stacks, error);
    if (table->A && table->F && chances && stacks) {
        double total = 0;
        for (size_t i = 0; i < count; i++)
            total += weights[i];
        for (size_t i = 0; i < count; i++)
            chances[i] = weights[i] / total;
        fill_bins(table, chances, stacks);
    } else {
        gsl_ran_discrete_free(table);
        table = NULL;
    }
    free(chances);
    free(stacks);
    return table;
}
