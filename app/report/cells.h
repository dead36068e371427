/* Reading the "cells" of a study's summary, for the terminal and the page alike. */
#ifndef BL_APP_REPORT_CELLS_H
#define BL_APP_REPORT_CELLS_H

#include "app/report/heading.h"

/* A cell's captions, joined: all of them, those of the result's choices, and the others. The last
 * two may be empty. */
bl_title bl_cell_title(const cJSON *cell);
bl_title bl_choice_title(const cJSON *result, const cJSON *cell);
bl_title bl_condition_title(const cJSON *result, const cJSON *cell);

/* As its choice's title. But where many axes make up a choice, it has only the captions that are
 * not the baseline's, if there are any. */
bl_title bl_brief_choice_title(const cJSON *result, const cJSON *cell);

/* The cell's caption on an axis, or just its label if the caption adds only the axis's title. */
const char *bl_level_under_title(const cJSON *result, const cJSON *cell, const char *axis);

/* The mean, interval and difference of the metric at a path, or NULL; and the same by identifier.
 */
const cJSON *bl_cell_estimate_at(const cJSON *cell, const char *path);
const cJSON *bl_cell_estimate(const cJSON *cell, bl_metric_id metric);

bool bl_has_verdict(const cJSON *estimate, const char *verdict);

/* Whether the mean of the metric at a path is zero or missing in every cell. */
bool bl_cells_are_zero(const cJSON *cells, const char *path);

/* Whether the metric's mean is not the baseline's in some cell. */
bool bl_cells_differ(const cJSON *cells, bl_metric_id metric);

/* Whether some cell's runs are measured over a longer or shorter period than the first cell's. */
bool bl_cell_periods_differ(const cJSON *cells);

/* The columns of a study's table: "scenario", the metrics, its goal, and then the use of the first
 * few extra resources that any cell uses. A mean of counts is no whole number, and is shown as an
 * amount. The columns borrow from the outline. */
bl_columns bl_study_columns(bl_outline *outline);
const bl_column *bl_goal_column(const cJSON *result, const bl_columns *columns);
bool bl_study_omits_extras(bl_outline *outline);

#endif
