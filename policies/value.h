/* The configuration of `value`, whose edition a scenario may supply. */
#ifndef BL_POLICIES_VALUE_H
#define BL_POLICIES_VALUE_H

#include "policies/planner/planner.h"

/* The latest. A change that alters the policy's schedules makes a new one, and keeps the old. */
#define BL_VALUE_EDITION 2

typedef struct bl_value_config {
    bl_planner_settings planner;
    int64_t edition; /* 0 stands for the latest */
} bl_value_config;

extern const bl_policy bl_policy_value;

#endif
