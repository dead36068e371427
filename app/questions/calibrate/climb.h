/* Hill climbing over models. It changes one rule at a time: it drops or takes a fact, or moves a
 * weight along its ladder, by long strides at first. Moves are tried in batches of a fixed size, so
 * the result does not depend on the threads. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_CLIMB_H
#define BL_APP_QUESTIONS_CALIBRATE_CLIMB_H

#include <gsl/gsl_rng.h>

#include "app/questions/calibrate/runner.h"

/* A misfit below this is a perfect fit, but for the rounding of a log's times. */
#define BL_PERFECT_FIT 1e-3

typedef enum bl_climb_stage {
    BL_FINDING,  /* on the first part */
    BL_CHECKING, /* on the second */
    BL_SETTLING, /* on both; no rule comes in */
} bl_climb_stage;

typedef struct bl_climber {
    bl_model_runner *runner;
    const bl_rulebook *rules;
    gsl_rng *random;
    bl_climb_stage stage;
    bl_contender best;
    size_t last_run; /* of the climb under way */
} bl_climber;

/* The contender's misfit in this stage. A rule has to earn its place, so each adds a little. */
double bl_climber_cost(const bl_climber *climber, const bl_contender *contender);

/* Makes the best of the contenders its own best, if that is a gain. */
bool bl_climber_try(bl_climber *climber, bl_contender *contenders, size_t count, bl_error *error);

/* Improves the best with about `runs` replays, or until nothing gains. */
bool bl_climb(bl_climber *climber, int longest_stride, size_t runs, bl_error *error);

#endif
