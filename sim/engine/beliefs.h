/* The run's own profiles, by which its plan pairs jobs, and the evidence that they learn from. */
#ifndef BL_SIM_ENGINE_BELIEFS_H
#define BL_SIM_ENGINE_BELIEFS_H

#include "sim/engine/state.h"

/* Where the setup has no profiles, the scheduler is an oracle that knows the true model. */
bool bl_beliefs_init(bl_view *engine, bl_error *error);
void bl_beliefs_free(bl_view *engine);

/* A job comes onto its nodes. */
void bl_beliefs_watch(const bl_view *engine, bl_live_job *job);

/* Notes that `neighbour`, which held `fraction` of the cores, has been on one of the job's nodes
 * for as long as both have run. Call it as the first of them leaves. */
void bl_beliefs_expose(bl_view *engine, bl_live_job *job, const bl_live_job *neighbour,
                       double fraction);

/* Learns from a job that has left its nodes, if that was because it came to its end. */
void bl_beliefs_learn(bl_view *engine, bl_live_job *job);

#endif
