/* A bound on one figure of a run, such as gpu:wait.p95<=4h. */
#ifndef BL_APP_QUESTIONS_CAPACITY_TARGET_H
#define BL_APP_QUESTIONS_CAPACITY_TARGET_H

#include "base/json.h"

typedef struct bl_target {
    const char *text; /* borrowed */
    char queue[128];  /* empty for all jobs */
    char metric[128];
    bool is_upper, is_strict;
    double limit;
    const char *unit; /* "seconds", "share" or "number" */
} bl_target;

bool bl_target_parse(bl_target *target, const char *text, bl_error *error);

/* `run` holds a run's figures, grouped by queue if the target names one. */
bool bl_target_exists(const bl_target *target, const cJSON *run, bl_error *error);
double bl_target_value(const bl_target *target, const cJSON *run); /* NaN if there is none */

/* An undefined value meets no target. */
bool bl_target_is_met(const bl_target *target, double value);

void bl_target_to_json(const bl_target *target, cJSON *list);

#endif
