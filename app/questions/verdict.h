/* Says in words where a replay is off. */
#ifndef BL_APP_QUESTIONS_VERDICT_H
#define BL_APP_QUESTIONS_VERDICT_H

#include "base/json.h"
#include "base/units.h"

/* Adds "verdict", a list of sentences, to a result's "validation", from the metrics in it. If the
 * mean wait is off, it ends with `advice`, unless that is empty. */
bool bl_add_verdict(cJSON *validation, const char *advice, bl_error *error);

/* Where a group of jobs has its mean waits, in the result of `validate` and of `calibrate`. */
typedef struct bl_wait_paths {
    const char *simulated, *recorded;
} bl_wait_paths;

#define BL_VALIDATED_WAITS ((bl_wait_paths){"simulated.mean", "recorded.mean"})
#define BL_CALIBRATED_WAITS ((bl_wait_paths){"calibrated", "recorded"})

/* By how much the group's waiting in all is off, or 0 if it lacks one of the means. */
double bl_waiting_gap(const cJSON *group, bl_wait_paths waits);

/* A group of jobs in words that follow "the jobs": "of 9 to 16 cores", "of the queue 'long'". */
bl_title bl_group_phrase(const char *by, const char *name);

#endif
