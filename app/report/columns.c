#include "app/report/columns.h"

#include "base/assert.h"

bl_columns bl_metric_columns(const char *title, const char *key, const bl_metric_column *metrics)
{
    bl_columns columns = {.items = {{title, .path = key}}, .count = 1};
    for (const bl_metric_column *column = metrics; column->metric; column++) {
        BL_ASSERT(columns.count < BL_COLUMNS_MAX);
        const bl_metric *metric = &bl_metrics[column->metric];
        columns.items[columns.count++] = (bl_column){
            .title = column->heading ? column->heading : metric->title,
            .path = metric->path,
            .show = column->show ? column->show : bl_unit_formatter(metric->unit),
            .optional = column->optional,
            .full_title = metric->title,
        };
    }
    return columns;
}

const bl_metric *bl_column_metric(const bl_column *column)
{
    if (!column->show || column->meaning)
        return NULL;
    return bl_metric_find(column->metric ? column->metric : column->path, &(bl_error){""});
}

bool bl_any_row_measures(const cJSON *rows, bl_metric_id metric)
{
    return bl_any_row_has(rows, bl_metrics[metric].path);
}

bool bl_any_row_counts(const cJSON *rows, bl_metric_id metric)
{
    return bl_column_is_shown(&(bl_column){.path = bl_metrics[metric].path, .optional = true},
                              rows);
}
