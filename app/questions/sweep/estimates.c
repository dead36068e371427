#include "app/questions/sweep/estimates.h"

#include <math.h>

bool bl_run_table_finish(bl_run_table *table, bl_error *error)
{
    size_t columns = bl_names_count(&table->columns) - 1;
    table->ranges = bl_alloc(columns, sizeof *table->ranges, error);
    for (size_t column = 0; table->ranges && column < columns; column++)
        table->ranges[column] = bl_usual_range(bl_names_text(&table->columns, (bl_name)column + 1));
    return table->ranges != NULL;
}

double bl_run_table_value(const bl_run_table *table, size_t run, size_t column)
{
    const bl_run_row *row = &table->rows[run];
    return column < row->count ? row->values[column] : (double)NAN;
}

bl_sample bl_sample_cell(const bl_run_table *table, size_t column, size_t cell)
{
    bl_sample sample = {0};
    for (size_t r = 0; r < table->replications; r++)
        bl_sample_add(&sample, bl_run_table_value(table, cell * table->replications + r, column));
    return sample;
}

bl_sample bl_sample_difference(const bl_run_table *table, size_t column, size_t cell, size_t other)
{
    bl_sample sample = {0};
    for (size_t r = 0, count = table->replications; r < count; r++)
        bl_sample_add(&sample, bl_run_table_value(table, cell * count + r, column) -
                                   bl_run_table_value(table, other * count + r, column));
    return sample;
}

void bl_add_interval(cJSON *object, const bl_sample *sample)
{
    double mean = bl_sample_mean(sample), margin = bl_sample_margin(sample);
    bl_json_add_number(object, "n", (double)sample->count);
    bl_json_add_number(object, "mean", mean);
    bl_json_add_number(object, "low", mean - margin);
    bl_json_add_number(object, "high", mean + margin);
    bl_json_add_number(object, "margin", margin);
}

void bl_add_level(cJSON *object, const bl_run_table *table, size_t column, size_t cell)
{
    bl_metric_range possible = table->ranges[column];
    /* A value outside it, such as the use of cores that are oversubscribed, shows that it is none.
     */
    for (size_t r = 0; r < table->replications; r++) {
        double value = bl_run_table_value(table, cell * table->replications + r, column);
        possible.least = value < possible.least ? -HUGE_VAL : possible.least;
        possible.most = value > possible.most ? HUGE_VAL : possible.most;
    }
    bl_sample sample = bl_sample_cell(table, column, cell);
    bl_add_interval(object, &sample);
    double margin = bl_sample_margin(&sample);
    if (sample.mean - margin < possible.least)
        bl_json_add_number(object, "cut_low", possible.least);
    if (sample.mean + margin > possible.most)
        bl_json_add_number(object, "cut_high", possible.most);
}
