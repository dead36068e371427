/* How close a replay comes to what the log recorded. */
#ifndef BL_APP_QUESTIONS_VALIDATION_H
#define BL_APP_QUESTIONS_VALIDATION_H

#include "app/questions/comparison.h"

/* The runs of a validation's comparison. */
enum {
    BL_RECORDED_RUN,
    BL_SIMULATED_RUN
};

/* As bl_compare, of `recorded` and one policy; the result also gets the member "validation". It
 * first gives the scenario those two policies, and a warm start if it has --from. */
bool bl_validate(bl_comparison *comparison, bl_scenario *scenario, const bl_workload *log,
                 const bl_progress *progress, bl_error *error);

#endif
