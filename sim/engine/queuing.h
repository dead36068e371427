/* How a job joins the queue; see lifecycle.h. */
#ifndef BL_SIM_ENGINE_QUEUING_H
#define BL_SIM_ENGINE_QUEUING_H

#include "sim/engine/state.h"

/* A spare job whose request has been filled in and admitted joins the queue. */
bool bl_engine_enqueue(bl_view *engine, bl_live_job *job);

/* The same with no word to anyone, for a job that a branch is about to start. */
void bl_engine_admit(bl_view *engine, bl_live_job *job);

#endif
