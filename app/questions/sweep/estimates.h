/* The numbers of a study's runs, and their means and intervals over replications. */
#ifndef BL_APP_QUESTIONS_SWEEP_ESTIMATES_H
#define BL_APP_QUESTIONS_SWEEP_ESTIMATES_H

#include "app/measure/metrics.h"
#include "app/questions/interval.h"
#include "base/json.h"
#include "base/names.h"

typedef struct bl_run_row {
    double *values; /* by column; NULL if the run is missing */
    size_t count;   /* later columns are NaN */
} bl_run_row;

/* Column c is named c + 1. */
typedef struct bl_run_table {
    bl_names columns;
    bl_run_row *rows;
    size_t replications;     /* a cell has so many rows, one after another */
    bl_metric_range *ranges; /* by column */
} bl_run_table;

/* Sets `ranges`, once the table has all its columns. */
bool bl_run_table_finish(bl_run_table *table, bl_error *error);

double bl_run_table_value(const bl_run_table *table, size_t run, size_t column);

bl_sample bl_sample_cell(const bl_run_table *table, size_t column, size_t cell);

/* The cell's values less the other's, paired by replication. */
bl_sample bl_sample_difference(const bl_run_table *table, size_t column, size_t cell, size_t other);

/* Adds `n`, `mean`, `low`, `high` and `margin` to the object. */
void bl_add_interval(cJSON *object, const bl_sample *sample);

/* The same for a cell's values. Where an end lies beyond what the metric can be, `cut_low` or
 * `cut_high` gives that bound. Cutting an interval so cannot make it miss the truth. */
void bl_add_level(cJSON *object, const bl_run_table *table, size_t column, size_t cell);

#endif
