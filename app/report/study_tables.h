/* A study's tables for a page, whose cells are estimates. */
#ifndef BL_APP_REPORT_STUDY_TABLES_H
#define BL_APP_REPORT_STUDY_TABLES_H

#include "app/report/outline.h"

/* Adds the ranking of the choices, every scenario's means, and their differences from the baseline.
 */
void bl_outline_estimates(bl_outline *outline);

#endif
