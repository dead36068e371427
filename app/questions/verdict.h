/* Says in words where a replay is off. */
#ifndef BL_APP_QUESTIONS_VERDICT_H
#define BL_APP_QUESTIONS_VERDICT_H

#include "base/json.h"
#include "base/units.h"

/* Adds "verdict", a list of sentences, to a result's "validation", from the metrics in it. If the
 * mean wait is off, it ends with `advice`, unless that is empty. */
bool bl_add_verdict(cJSON *validation, const char *advice, bl_error *error);

/* A group of jobs in words that follow "the jobs": "of 9 to 16 cores", "of the queue 'long'". */
bl_title bl_group_phrase(const char *by, const char *name);

#endif
