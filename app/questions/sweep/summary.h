/* What a study's runs add up to. The runs are read in order, so nothing here depends on how or
 * where they were made. */
#ifndef BL_APP_QUESTIONS_SWEEP_SUMMARY_H
#define BL_APP_QUESTIONS_SWEEP_SUMMARY_H

#include "app/questions/sweep/store.h"

typedef struct bl_figure_row {
    double *values; /* by column; NULL if the run is missing */
    size_t count;   /* later columns are NaN */
} bl_figure_row;

/* The numbers of all runs. Column c is named c + 1. */
typedef struct bl_figures {
    bl_names columns;
    bl_figure_row *rows;
} bl_figures;

double bl_figure(const bl_figures *figures, size_t run, size_t column);

typedef struct bl_summary {
    const bl_study *study;
    const bl_store *store;
    bl_figures metrics; /* named by their paths in a run, such as wait.mean */
    bl_figures waits;   /* named "class NAME" or "account NAME" */
    double *seeds;
    size_t missing;
    /* "study", and "cells": [{"labels", "is_baseline", "metrics", "groups"}] */
    cJSON *result;
} bl_summary;

/* It must be freed even if this fails. */
bool bl_summarise(bl_summary *summary, const bl_study *study, const bl_store *store,
                  bl_error *error);
void bl_summary_free(bl_summary *summary);

#endif
