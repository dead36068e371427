/* Running a simulation. docs/reference/semantics.md gives the rules, and sim/engine/loop.c the
 * method. */
#ifndef BL_SIM_ENGINE_H
#define BL_SIM_ENGINE_H

#include "sim/schedule.h"
#include "sim/setup.h"

/* Runs to the end. On failure `schedule` is left empty. */
bool bl_simulate(const bl_setup *setup, bl_schedule *schedule, bl_error *error);

/* The same, a pass at a time. A run under way is the view that its policy sees. */
bl_view *bl_engine_create(const bl_setup *setup, bl_error *error);
void bl_engine_destroy(bl_view *engine);

/* For the `create` of a policy that only passes its calls on to `guest`, whose code is not ours.
 * The guest's guarantee and abilities then count, and its use of the plan is guarded. Ask for the
 * plan only afterwards. The descriptor must outlast the run. */
bool bl_engine_host(bl_view *engine, const bl_policy *guest, bl_error *error);

/* Ends the open pass, if there is one, and opens the next: time moves on, and that instant's ends
 * and arrivals are applied. Sets *more to false when the run is over. */
bool bl_engine_advance(bl_view *engine, bool *more, bl_error *error);

/* Lets the run's own policy make the open pass, if there is one, and all the others. */
bool bl_engine_play(bl_view *engine, bl_error *error);

/* Hands over the schedule of a run that is over. */
void bl_engine_take_schedule(bl_view *engine, bl_schedule *schedule);

#endif
