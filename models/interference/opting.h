/* Users who opt out of sharing nodes when their own jobs show that it does not pay them. The
 * behaviour is assumed; docs/reference/coscheduling.md states it. */
#ifndef BL_MODELS_INTERFERENCE_OPTING_H
#define BL_MODELS_INTERFERENCE_OPTING_H

#include "base/spec.h"
#include "models/charging/slowed.h"
#include "sim/opting.h"

typedef struct bl_user_habits {
    double time_value, tolerance, review;
    int64_t memory;
    int jobs;
} bl_user_habits;

typedef struct bl_choosy_users {
    bl_opting opting; /* `create` is NULL if users never change their minds */
    bl_user_habits habits;
    bl_slowed_terms terms;
    uint64_t seed;
    size_t users;
} bl_choosy_users;

/* `spec` is of bl_opting_catalog. Set `terms`, `seed` and `users` first. It must not move. */
void bl_choosy_users_init(bl_choosy_users *self, const bl_spec *spec);

#endif
