#ifndef BL_BASE_CATALOG_H
#define BL_BASE_CATALOG_H

#include "base/error.h"
#include "batchlab/component.h"

/* All components of one kind, as a constant table. base/spec.h chooses from it by name. */
typedef struct bl_catalog {
    const char *kind;                      /* "policy", "generator", ... */
    const bl_component *const *components; /* ends with NULL */
    bool takes_labels;                     /* whether any of them may be given label=TEXT */
} bl_catalog;

#endif
