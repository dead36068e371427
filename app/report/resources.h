/* The tables of a comparison that show resources: how much of each was used, and how much of the
 * waiting each caused. */
#ifndef BL_APP_REPORT_RESOURCES_H
#define BL_APP_REPORT_RESOURCES_H

#include "app/report/outline.h"

/* Adds nothing where the result's "runs" can only have waited for cores or for their turn. */
void bl_outline_resources(bl_outline *outline, const cJSON *runs);

#endif
