/* The descriptor of a source of profiles. */
#ifndef BL_MODELS_INTERFERENCE_PROFILES_H
#define BL_MODELS_INTERFERENCE_PROFILES_H

#include "base/notes.h"
#include "batchlab/component.h"
#include "models/interference/apps.h"
#include "sim/profiles.h"

/* What a site knows without measuring anything. It has none of the applications' true traits. */
typedef struct bl_known_terms {
    const bl_names *apps;   /* in lower case; application i has the name i + 1 */
    const void *contention; /* the settings of that model, such as its isolation */
    uint64_t seed;
} bl_known_terms;

typedef struct bl_profile_source {
    bl_component component;
    /* Fills `profiles`, and returns its model, to be released with free(). The oracle has none. */
    void *(*create)(const void *config, const bl_known_terms *terms, bl_profiles *profiles,
                    bl_notes *notes, bl_error *error);
} bl_profile_source;

extern const bl_profile_source bl_declared_profiles, bl_learned_profiles;

#endif
