/* Why one job waited as long as it did in a replay. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_EXPLANATION_H
#define BL_APP_QUESTIONS_EXPLAIN_EXPLANATION_H

#include "app/scenario/scenario.h"
#include "base/progress.h"

/* The result of replaying the scenario's one policy, or NULL with an error. `progress` may be
 * NULL. */
cJSON *bl_explain(const bl_scenario *scenario, const bl_workload *log, const char *job_id,
                  const bl_progress *progress, bl_error *error);

#endif
