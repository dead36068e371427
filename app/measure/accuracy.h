/* How well the requests in a log foretell its run times. */
#ifndef BL_APP_MEASURE_ACCURACY_H
#define BL_APP_MEASURE_ACCURACY_H

#include "base/json.h"
#include "sim/workload.h"

/* Adds "estimates": {accuracy, under_tenth, hit_limit, commonest: [{limit, share}]}. The first
 * three leave out jobs that never ran. */
bool bl_add_estimate_accuracy(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error);

#endif
