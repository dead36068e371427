/* Each of a scenario's policies on the same jobs, on threads. */
#ifndef BL_APP_QUESTIONS_COMPARISON_H
#define BL_APP_QUESTIONS_COMPARISON_H

#include "app/questions/run.h"

typedef struct bl_comparison {
    bl_experiment experiment;
    bl_run *runs; /* in the order of the scenario's policies */
    size_t run_count;
    cJSON *result;
} bl_comparison;

/* Borrows the scenario and the log. `progress` may be NULL. It must be freed even if this fails. */
bool bl_compare(bl_comparison *comparison, const bl_scenario *scenario, const bl_workload *log,
                const bl_progress *progress, bl_error *error);
void bl_comparison_free(bl_comparison *comparison);

/* The two ends of bl_compare, for a caller that makes and measures the runs itself. */
bool bl_comparison_begin(bl_comparison *comparison, const bl_scenario *scenario,
                         const bl_workload *log, size_t runs, bl_error *error);
bool bl_comparison_finish(bl_comparison *comparison, bl_error *error);

#endif
