/* Runs each of one scenario's policies on the same jobs, and keeps their schedules. */
#ifndef BL_APP_QUESTIONS_COMPARE_H
#define BL_APP_QUESTIONS_COMPARE_H

#include "app/questions/comparison.h"

/* The comparison borrows the scenario and the log. `progress` may be NULL. It must be freed even if
 * this fails. */
bool bl_compare(bl_comparison *comparison, const bl_scenario *scenario, const bl_workload *log,
                const bl_progress *progress, bl_error *error);

#endif
