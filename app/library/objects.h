/* What stands behind the public library's opaque types. */
#ifndef BL_APP_LIBRARY_OBJECTS_H
#define BL_APP_LIBRARY_OBJECTS_H

#include "app/questions/comparison.h"
#include "base/digest.h"
#include "batchlab/library.h"
#include "models/energy/consumption.h"

struct batchlab_scenario {
    bl_scenario settings;
};

struct batchlab_workload {
    bl_workload log;
    bl_digests files; /* as they were when the log was read */
};

struct batchlab_result {
    bl_scenario scenario; /* its own copy, which the comparison borrows */
    bl_comparison comparison;
    const bl_digests *files; /* the workload's */
    char *json;
    BL_VEC(bl_consumption *) stint_energy; /* by run; NULL for one that has none */
};

/* A result with its scenario and nothing else yet. */
batchlab_result *bl_result_begin(const batchlab_scenario *scenario,
                                 const batchlab_workload *workload, bl_error *error);

/* Completes the result of a finished comparison, and prints it to `json`. */
bool bl_result_end(batchlab_result *result, bl_error *error);

#endif
