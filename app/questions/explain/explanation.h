/* Why one job waited as long as it did in a replay, and what another request would have got. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_EXPLANATION_H
#define BL_APP_QUESTIONS_EXPLAIN_EXPLANATION_H

#include "app/prepare/amendment.h"
#include "app/scenario/scenario.h"
#include "base/progress.h"

/* It has a job, an amendment or both. */
typedef struct bl_explain_question {
    const char *job; /* an id; without one, the amendment is tried on a sample from each queue */
    const bl_amendment *amendment;
    size_t sample;
} bl_explain_question;

/* The result of replaying the scenario's one policy, or NULL with an error. `progress` may be
 * NULL. */
cJSON *bl_explain(const bl_scenario *scenario, const bl_workload *log,
                  const bl_explain_question *question, const bl_progress *progress,
                  bl_error *error);

#endif
