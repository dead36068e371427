/* The runs of one scenario, a run for each policy, and the result that sets them side by side. The
 * evaluator makes one in three steps: it begins it, makes its runs, and finishes it. */
#ifndef BL_APP_QUESTIONS_COMPARISON_H
#define BL_APP_QUESTIONS_COMPARISON_H

#include "app/questions/run.h"

/* All zeros is an empty one. Like its experiment, it must not be moved. */
typedef struct bl_comparison {
    bl_experiment experiment;
    bl_run *runs; /* in the order of the scenario's policies */
    size_t run_count;
    cJSON *result;
} bl_comparison;

/* Prepares the experiment, which borrows the scenario and the log, and room for the runs. It must
 * be freed even if this fails. A bare one, as in bl_experiment_init_bare, cannot be finished. */
bool bl_comparison_begin(bl_comparison *comparison, const bl_scenario *scenario,
                         const bl_workload *log, size_t runs, bool is_bare, bl_error *error);

/* Makes the result, once every run has been measured. */
bool bl_comparison_finish(bl_comparison *comparison, bl_error *error);
void bl_comparison_free(bl_comparison *comparison);

#endif
