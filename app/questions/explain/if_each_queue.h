/* What the jobs of each queue would have got with another request. Each job of a sample gets a
 * replay in which it alone is changed, so the answer is one user's, and not what would happen if
 * everyone changed. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_IF_EACH_QUEUE_H
#define BL_APP_QUESTIONS_EXPLAIN_IF_EACH_QUEUE_H

#include "app/questions/explain/what_if.h"

/* Adds "queues" and the findings, from up to `sample` jobs of each queue. */
bool bl_add_if_each_queue(const bl_what_if *what_if, size_t sample, const bl_progress *progress,
                          cJSON *result, bl_error *error);

#endif
