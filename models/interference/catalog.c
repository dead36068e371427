#include "models/interference/model.h"
#include "models/models.h"

static const bl_interference_model none = {
    .component = {.name = "none", .summary = "Jobs that share a node do not slow each other"},
};

static const bl_component *const components[] = {&none.component, &bl_contention_model.component,
                                                 &bl_matrix_model.component, NULL};

const bl_catalog bl_interference_catalog = {.kind = "interference model", .components = components};
