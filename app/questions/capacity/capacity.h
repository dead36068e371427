/* The least hardware, or the highest load, that meets some targets. */
#ifndef BL_APP_QUESTIONS_CAPACITY_CAPACITY_H
#define BL_APP_QUESTIONS_CAPACITY_CAPACITY_H

#include "app/questions/capacity/question.h"
#include "base/progress.h"

/* The result of a run at the answer, with "answer", "capacity" and "fidelity" added, or NULL on
 * failure. The scenario names one policy. `progress` may be NULL. */
cJSON *bl_find_capacity(const bl_capacity_question *question, const bl_scenario *scenario,
                        const bl_workload *log, const bl_progress *progress, bl_error *error);

#endif
