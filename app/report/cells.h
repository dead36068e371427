/* Reading the "cells" of a study's summary, for the terminal and the page alike. */
#ifndef BL_APP_REPORT_CELLS_H
#define BL_APP_REPORT_CELLS_H

#include "app/report/heading.h"

/* A cell's labels, joined; an axis is named where its value does not speak for itself. */
bl_title bl_cell_title(const cJSON *cell);

/* One of a cell's "labels", without the folder if it is a log. */
const char *bl_short_label(const cJSON *label);

const char *bl_axis_title(const char *name);

/* The mean, interval and difference of a metric such as "wait.mean", or NULL. */
const cJSON *bl_cell_estimate(const cJSON *cell, const char *metric);
bool bl_has_verdict(const cJSON *estimate, const char *verdict);

#endif
