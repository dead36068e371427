/* Job arrays, for a log that does not record them. */
#ifndef BL_WORKLOADS_TRANSFORMS_ARRAYS_H
#define BL_WORKLOADS_TRANSFORMS_ARRAYS_H

#include "sim/workload.h"

/* The longest time between two tasks' submissions. */
#define BL_ARRAY_GAP (10 * BL_SECOND)

/* Makes an array of each burst of two or more jobs that are in none, and have the same user,
 * account, queue and request. Other jobs may come between them. A note says how many there are. */
bool bl_infer_arrays(bl_workload *log, bl_error *error);

#endif
