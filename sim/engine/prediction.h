/* The engine's side of a predictor. Failures go to the engine's error. */
#ifndef BL_SIM_ENGINE_PREDICTION_H
#define BL_SIM_ENGINE_PREDICTION_H

#include "sim/engine/state.h"

/* Starts the setup's predictor, if it has one that predicts. */
bool bl_prediction_init(bl_view *engine, bl_error *error);
void bl_prediction_free(bl_view *engine);

/* Sets `planned` for a job that has just joined the queue. There must be a predictor. */
bool bl_predict(bl_view *engine, bl_live_job *job);

/* Raises the `planned_work` of a running job that has outlived it. */
bool bl_correct_prediction(bl_view *engine, bl_live_job *job);

/* Tells the predictor, which there must be, what a job has taken. */
bool bl_teach_predictor(bl_view *engine, const bl_live_job *job);

#endif
