/* What a study's runs add up to. The runs are read in order, so nothing here depends on how or
 * where they were made. */
#ifndef BL_APP_QUESTIONS_SWEEP_SUMMARY_H
#define BL_APP_QUESTIONS_SWEEP_SUMMARY_H

#include "app/questions/sweep/estimates.h"
#include "app/questions/sweep/store.h"

typedef struct bl_summary {
    const bl_study *study;
    const bl_store *store;
    bl_run_table metrics;          /* named by their paths in a run, such as wait.mean */
    bl_run_table waits;            /* named "class NAME" or "account NAME" */
    double *seeds, *rejected_sets; /* by run */
    size_t missing;
    /* "study", "contests", and "cells":
     * [{"labels", "captions", "is_baseline", "metrics", "groups", "is_comparable"}] */
    cJSON *result;
} bl_summary;

/* It must be freed even if this fails. */
bool bl_summarise(bl_summary *summary, const bl_study *study, const bl_store *store,
                  bl_error *error);
void bl_summary_free(bl_summary *summary);

#endif
