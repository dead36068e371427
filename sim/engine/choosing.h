/* The engine's side of a guest that chooses nodes. Failures go to the engine's error. */
#ifndef BL_SIM_ENGINE_CHOOSING_H
#define BL_SIM_ENGINE_CHOOSING_H

#include "sim/engine/state.h"

/* Starts the setup's selector, if that is a guest. */
bool bl_choosing_init(bl_view *engine, bl_error *error);
void bl_choosing_free(bl_view *engine);

#endif
