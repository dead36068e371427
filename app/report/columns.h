/* Tables of metrics. A table lists which metrics it shows, and the catalog says where each is
 * found, what it is called and how it is written. */
#ifndef BL_APP_REPORT_COLUMNS_H
#define BL_APP_REPORT_COLUMNS_H

#include "app/measure/metrics.h"
#include "app/report/table.h"

/* A list of these ends with {0}. */
typedef struct bl_metric_column {
    bl_metric_id metric;
    const char *heading; /* in place of its title, where the table allows or needs another */
    bl_formatter *show;  /* in place of its unit's */
    bool optional;       /* as in bl_column */
} bl_metric_column;

/* Columns returned by value. They end with {0}. */
typedef struct bl_columns {
    bl_column items[BL_COLUMNS_MAX + 1];
    size_t count;
} bl_columns;

/* A first column of the texts under `key`, headed `title`, and then the metrics. */
bl_columns bl_metric_columns(const char *title, const char *key, const bl_metric_column *metrics);

/* The same for rows that are a result's "runs". */
static inline bl_columns bl_policy_columns(const bl_metric_column *metrics)
{
    return bl_metric_columns("policy", "policy", metrics);
}

/* The metric that a column shows, or NULL. */
const bl_metric *bl_column_metric(const bl_column *column);

/* Whether any of the rows has a value of the metric, even null; and whether any is above 0. */
bool bl_any_row_measures(const cJSON *rows, bl_metric_id metric);
bool bl_any_row_counts(const cJSON *rows, bl_metric_id metric);

#endif
