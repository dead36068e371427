/* A job comes up, and is queued, deferred, rejected or found to be cancelled already. */
#ifndef BL_SIM_ENGINE_SUBMISSION_H
#define BL_SIM_ENGINE_SUBMISSION_H

#include "sim/engine/state.h"

/* `index` is its place among the setup's jobs. Failures go to the engine's error. */
bool bl_engine_submit(bl_view *engine, uint32_t index);

/* A spare job with the request that the job would join the queue with now; NULL on failure.
 * *is_over_limit is as for bl_limiter_classify. */
bl_live_job *bl_engine_prepare(bl_view *engine, uint32_t index, bool *is_over_limit);

#endif
