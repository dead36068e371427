/* Node failures. When and where they strike depends only on the seed, so every policy meets the
 * same ones. The scheduler learns at once how long the repair will take. */
#ifndef BL_SIM_ENGINE_FAILURES_H
#define BL_SIM_ENGINE_FAILURES_H

#include "sim/engine/state.h"

/* Queues the first failure, if the run has any. The engine frees `down_until`. */
bool bl_failures_init(bl_view *engine, bl_error *error);

/* Applies a failure's event, and queues the next. Its own failures go to the engine's error. */
bool bl_failures_strike(bl_view *engine, int32_t node);

#endif
