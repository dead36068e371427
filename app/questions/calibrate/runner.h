/* Replays of the log under models, on the one evaluator. No model is replayed twice. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_RUNNER_H
#define BL_APP_QUESTIONS_CALIBRATE_RUNNER_H

#include "app/questions/calibrate/misfit.h"
#include "app/questions/calibrate/rules.h"
#include "app/questions/evaluator/evaluator.h"

typedef struct bl_contender {
    bl_model model;
    bl_misfit
        misfit; /* infinite if it cannot be run, or turns away jobs that the plain model runs */
} bl_contender;

/* Set the first five, lend the evaluator its log, and leave the rest zero. */
typedef struct bl_model_runner {
    const bl_scenario *scenario; /* what was known beforehand */
    const bl_rulebook *rules;
    const bl_yardstick *yardstick;
    size_t turned_away; /* by the plain model, of the jobs that ran */
    bl_evaluator evaluator;

    bl_names models;
    BL_VEC(bl_misfit) misfits; /* that of the model n is at n - 1 */
} bl_model_runner;

void bl_model_runner_free(bl_model_runner *runner);

/* Tidies each contender's model and fills in its misfit. */
bool bl_try_models(bl_model_runner *runner, bl_contender *list, size_t count, bl_error *error);

typedef struct bl_replay {
    double *waits;      /* in seconds, by the record's jobs; NaN for one that did not run */
    size_t turned_away; /* how many those are */
    double held;        /* the seconds that the others spent in holds */
} bl_replay;

/* The caller frees the waits, even if this fails. */
bool bl_replay_model(bl_model_runner *runner, bl_model model, bl_replay *replay, bl_error *error);

#endif
