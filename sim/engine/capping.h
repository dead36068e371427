/* What a power cap does to a run: its changes are events, and a job for which it leaves no more
 * time is turned away. Failures go to the engine's error. Only the first two are for runs that may
 * have no cap. */
#ifndef BL_SIM_ENGINE_CAPPING_H
#define BL_SIM_ENGINE_CAPPING_H

#include "sim/engine/state.h"

/* It comes between the base of the plan and its machine-wide layer. */
bool bl_capping_init(bl_view *engine, bl_plan *base, bl_error *error);
void bl_capping_free(bl_view *engine);

/* Queues the event for the cap's next change. A branch does that once it has its present. */
bool bl_capping_expect_change(bl_view *engine);

/* Brings the plan up to date with the cap, and queues the event for what comes next. */
bool bl_capping_apply(bl_view *engine, const bl_event *event, bool *needs_pass);

/* The last time at which the cap would let the job start or go on, as bl_power_cap_last_start. */
bl_time bl_capping_last_start(const bl_view *engine, const bl_live_job *job);

/* Queues an event for when that time has passed, for a job that waits or is suspended. */
bool bl_capping_watch(bl_view *engine, bl_live_job *job);

/* Keeps for the checker until when a job that has just started was planned. */
bool bl_capping_note_start(bl_view *engine, const bl_live_job *job);

#endif
