/* What stands behind the public library's opaque types. */
#ifndef BL_APP_LIBRARY_OBJECTS_H
#define BL_APP_LIBRARY_OBJECTS_H

#include "app/questions/comparison.h"
#include "batchlab/library.h"

struct batchlab_scenario {
    bl_scenario settings;
};

struct batchlab_workload {
    bl_workload log;
};

struct batchlab_result {
    bl_scenario scenario; /* its own copy, which the comparison borrows */
    bl_comparison comparison;
    char *json;
};

/* A result with its scenario and nothing else yet. */
batchlab_result *bl_result_begin(const batchlab_scenario *scenario, bl_error *error);

#endif
