#ifndef BL_SIM_BASE_CATALOG_H
#define BL_SIM_BASE_CATALOG_H

#include "batchlab/component.h"
#include "sim/base/error.h"

/* All components of one kind. */
typedef struct bl_catalog {
    const char *kind;                      /* "policy", "generator", ... */
    const bl_component *const *components; /* ends with NULL */
} bl_catalog;

#endif
