/* How a job gets on the machine, and stays for longer than was planned; see lifecycle.h. */
#ifndef BL_SIM_ENGINE_STARTING_H
#define BL_SIM_ENGINE_STARTING_H

#include "sim/engine/state.h"

/* A waiting job starts, or a suspended one goes on. Its `slot` has just been reserved. */
bool bl_engine_start(bl_view *engine, bl_live_job *job);

/* Either, if no limit holds the job and the plan fits it now: on `pinned`, unless that is NULL. */
bool bl_engine_try_start(bl_view *engine, bl_live_job *job, const bl_parcels *pinned);

/* A job that awaits its nodes has them up, or else reaches its planned end first. */
bool bl_engine_await_nodes(bl_view *engine, bl_live_job *job);

/* A running job reaches its planned end before its true one. */
bool bl_engine_extend(bl_view *engine, bl_live_job *job);

#endif
