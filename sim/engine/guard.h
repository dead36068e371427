/* The top layer of the plan for a policy from outside, which turns misuse into a message.
 *
 * The layers below trust their callers, for speed: releasing a slot twice would make the machine
 * larger. So the guard keeps its own record of the policy's reservations, and lets through only
 * calls that agree with it. It also answers for limits, by saying that a held job never fits. */
#ifndef BL_SIM_ENGINE_GUARD_H
#define BL_SIM_ENGINE_GUARD_H

#include "sim/engine/state.h"

/* Puts a guard on the engine's `policy_plan`, unless it has one. */
bool bl_guard_install(bl_view *engine, bl_error *error);

/* Complains of what the policy should have undone before its pass ended. */
void bl_guard_end_pass(bl_view *engine);

#endif
