/* A job comes up, and is queued, deferred, rejected or found to be cancelled already. */
#ifndef BL_SIM_ENGINE_SUBMISSION_H
#define BL_SIM_ENGINE_SUBMISSION_H

#include "sim/engine/state.h"

/* `index` is its place among the setup's jobs. Failures go to the engine's error. */
bool bl_engine_submit(bl_view *engine, uint32_t index);

#endif
