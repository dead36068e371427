/* Ending a run because its policy did something wrong. Only the first complaint is kept. */
#ifndef BL_SIM_ENGINE_MISUSE_H
#define BL_SIM_ENGINE_MISUSE_H

#include "sim/engine/state.h"

/* The message is "policy P, at time T s: job J `complaint` (in `call`)". Without a job it begins at
 * the complaint, and `call` may be NULL too. */
void bl_engine_blame(bl_view *engine, const char *call, const bl_request *job,
                     const char *complaint);

/* The live job of a request that the policy passed to `call`; NULL, with a complaint, if there is
 * none in this run. */
bl_live_job *bl_engine_find(bl_view *engine, const char *call, const bl_request *job);

#endif
