/* The least hardware, or the highest load, that meets some targets. */
#ifndef BL_APP_QUESTIONS_CAPACITY_CAPACITY_H
#define BL_APP_QUESTIONS_CAPACITY_CAPACITY_H

#include "app/questions/capacity/axis.h"
#include "app/questions/capacity/target.h"
#include "app/questions/parallel.h"

#define BL_TARGETS_MAX 8

typedef struct bl_capacity_question {
    bl_capacity_axis axis; /* parsed, but not yet settled */
    bl_target targets[BL_TARGETS_MAX];
    size_t target_count;
    bool exhaustive;
} bl_capacity_question;

/* The result of a run at the answer, with "answer" and "capacity" added, or NULL on failure. The
 * scenario names one policy. `progress` may be NULL. */
cJSON *bl_find_capacity(const bl_capacity_question *question, const bl_scenario *scenario,
                        const bl_workload *log, const bl_progress *progress, bl_error *error);

#endif
