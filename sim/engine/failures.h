/* What takes nodes away from the scheduler: outages, announced or not, and random failures. When
 * and where failures strike depends only on the seed, so every policy meets the same ones. Once a
 * node is out, the scheduler knows when it will be back. */
#ifndef BL_SIM_ENGINE_FAILURES_H
#define BL_SIM_ENGINE_FAILURES_H

#include "sim/engine/state.h"

/* Puts announced outages in the plan, and queues the others and the first failure. The engine frees
 * `down_until`. */
bool bl_failures_init(bl_view *engine, bl_error *error);

/* The next two apply an event, and their own failures go to the engine's error. This one begins an
 * outage that was not announced. */
bool bl_failures_spring(bl_view *engine, const bl_outage *outage);

/* Fails a node, and queues the next failure. */
bool bl_failures_strike(bl_view *engine, int32_t node);

#endif
