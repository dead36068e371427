/* The event loop. */
#ifndef BL_SIM_ENGINE_LOOP_H
#define BL_SIM_ENGINE_LOOP_H

#include "sim/engine/state.h"

/* Ends the open pass, if there is one, and applies events until another is due or the run is over;
 * `in_pass` says which. Failures go to the engine's error. */
bool bl_loop_next_pass(bl_view *engine);

#endif
