/* One file system that all nodes share. The model is ours, and was fitted to nothing. */
#ifndef BL_MODELS_INTERFERENCE_STORAGE_H
#define BL_MODELS_INTERFERENCE_STORAGE_H

#include "models/interference/apps.h"

typedef struct bl_file_system {
    bl_storage storage; /* first, so that its functions can find the rest */
    double bandwidth;   /* bytes a second */
    double boost;
    const bl_app *apps; /* borrowed */
} bl_file_system;

bl_file_system bl_file_system_of(int64_t bandwidth, bool has_qos, double boost, const bl_app *apps);

#endif
