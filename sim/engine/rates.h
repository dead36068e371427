/* Under interference a running job has work left and a rate, and its end moves whenever a neighbour
 * starts or ends; while the file system is saturated, whenever any of its clients does. Failures go
 * to the engine's error. */
#ifndef BL_SIM_ENGINE_RATES_H
#define BL_SIM_ENGINE_RATES_H

#include "sim/engine/state.h"

/* Leaves the engine's `rates` NULL if the run has no interference. */
bool bl_rates_init(bl_view *engine, bl_error *error);
void bl_rates_free(bl_view *engine);

/* A job comes onto, or is about to leave, the nodes of its slot. */
bool bl_rates_join(bl_view *engine, bl_live_job *job);
void bl_rates_leave(bl_view *engine, bl_live_job *job);

/* Gives new rates and ends to all whose neighbours have changed. Call it once for each instant,
 * after its pass. */
bool bl_rates_update(bl_view *engine);

/* When the job will end, at its present rate. */
bl_time bl_rates_true_end(const bl_view *engine, const bl_live_job *job);

#endif
