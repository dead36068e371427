/* The tables of a result of `tune`, for the terminal and the page alike. */
#ifndef BL_APP_REPORT_TUNING_TABLES_H
#define BL_APP_REPORT_TUNING_TABLES_H

#include "app/report/heading.h"

/* A table whose rows are ready to show. The columns borrow from the result and from `rows`. */
typedef struct bl_tuning_table {
    const char *title, *legend; /* the second may be NULL */
    bl_columns columns;
    cJSON *rows; /* for the caller to free; a table without any is not shown */
} bl_tuning_table;

bl_tuning_table bl_tabulate_contenders(const cJSON *result);
bl_tuning_table bl_tabulate_axes(const cJSON *result);

/* These have at most `most` rows of any one kind. */
bl_tuning_table bl_tabulate_budgets(const cJSON *result, size_t most);
bl_tuning_table bl_tabulate_losers(const cJSON *result, size_t most);

/* Adds a finding that gives each setting of the answer that is not as at present. */
void bl_say_changed_settings(bl_outline *outline);

/* Adds a term for each setting that was searched, from its own description. */
void bl_explain_settings(bl_outline *outline);

/* The catalog's entry for the "metric" of the objective or of a target. */
const bl_metric *bl_tuning_metric(const cJSON *goal);

/* A heading for the objective or a target. */
const char *bl_tuning_title(const cJSON *goal);

/* The objective or, if that is the cost, the first target that is not. */
const cJSON *bl_tuning_bought(const cJSON *tuning);

/* Those of a point's settings that are not as at present. */
bl_title bl_describe_settings(const cJSON *tuning, const cJSON *settings);

#endif
