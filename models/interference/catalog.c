#include "models/interference/model.h"
#include "models/interference/profiles.h"
#include "models/models.h"

static const bl_interference_model none = {
    .component = {.name = "none", .summary = "Jobs that share a node do not slow each other"},
};

static const bl_component *const components[] = {&none.component, &bl_contention_model.component,
                                                 &bl_matrix_model.component, NULL};

const bl_catalog bl_interference_catalog = {.kind = "interference model", .components = components};

static const bl_profile_source oracle = {
    .component = {.name = "oracle", .summary = "The true model, which no real scheduler has"},
};

static const bl_component *const sources[] = {&oracle.component, &bl_declared_profiles.component,
                                              &bl_learned_profiles.component, NULL};

const bl_catalog bl_profiles_catalog = {.kind = "source of profiles", .components = sources};
