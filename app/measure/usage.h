/* Totals of what jobs held and used. A total that no job has is null. */
#ifndef BL_APP_MEASURE_USAGE_H
#define BL_APP_MEASURE_USAGE_H

#include "app/measure/subject.h"
#include "base/json.h"

/* Adds "usage" and "charge" for the window's jobs as recorded, with its unreplayed ones, and
 * "seqera" if the log has those figures. */
bool bl_add_log_usage(const bl_workload *log, const bl_options *options, bl_range window,
                      const bl_billing *billing, cJSON *result, bl_error *error);

#endif
