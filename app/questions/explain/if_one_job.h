/* What one job would have got with another request: a second replay, beside the first. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_IF_ONE_JOB_H
#define BL_APP_QUESTIONS_EXPLAIN_IF_ONE_JOB_H

#include "app/questions/explain/what_if.h"

/* Adds "if", "difference" and the findings for the job at that position. */
bool bl_add_if_one_job(const bl_what_if *what_if, size_t job, const bl_progress *progress,
                       cJSON *result, bl_error *error);

#endif
