/* The workloads that a capacity search tries at each point, and how many of them must pass.
 *
 * Each of n resampled logs needs some least size. A further one, drawn in the same way, is as
 * likely to take any of the n + 1 places in their order as any other. So the size that is enough
 * for k of the n is enough for it with a chance of k / (n + 1), whatever their distribution. That
 * chance is the answer's confidence. It takes a log that passes at one size to pass at larger ones,
 * which is nearly so. */
#ifndef BL_APP_QUESTIONS_CAPACITY_SAMPLES_H
#define BL_APP_QUESTIONS_CAPACITY_SAMPLES_H

#include "app/scenario/scenario.h"

#define BL_SAMPLES_MAX 1000

typedef struct bl_samples {
    bl_scenario *scenarios; /* without replications, only a copy of the given one */
    size_t count;
    size_t needed; /* the fewest that reach the confidence, or all if none do */
} bl_samples;

/* The replications are those of a study. A log is resampled by user unless the scenario names a
 * method. They must be freed even if this fails. */
bool bl_samples_init(bl_samples *samples, const bl_scenario *scenario, size_t replications,
                     double confidence, bl_error *error);
void bl_samples_free(bl_samples *samples);

/* The chance that one more sample passes where `needed` of these do. */
double bl_samples_confidence(const bl_samples *samples);

/* The fewest replications that can reach a confidence. */
size_t bl_samples_for(double confidence);

#endif
