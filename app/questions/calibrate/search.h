/* The search for the model that fits best. It starts from the facts that were read off the log, and
 * has three stages:
 *
 *     on the first part     find rules and their values
 *     on the second         drop each rule that does not help there too
 *     on both together      settle the values of the rules that are left */
#ifndef BL_APP_QUESTIONS_CALIBRATE_SEARCH_H
#define BL_APP_QUESTIONS_CALIBRATE_SEARCH_H

#include "app/questions/calibrate/runner.h"

typedef struct bl_search_outcome {
    bl_contender best;
    bl_misfit plain;
    bl_misfit without[BL_RULES_MAX]; /* the best model less one of its rules */
} bl_search_outcome;

/* It makes about `runs` replays. */
bool bl_search_models(bl_search_outcome *finding, bl_model_runner *runner, size_t runs,
                      uint64_t seed, bl_error *error);

#endif
