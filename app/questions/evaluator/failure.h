/* A failure that is kept for later. A bl_error is too large to keep for each of 100,000 runs. */
#ifndef BL_APP_QUESTIONS_EVALUATOR_FAILURE_H
#define BL_APP_QUESTIONS_EVALUATOR_FAILURE_H

#include <string.h>

#include "base/memory.h"

/* All zeros is no failure. */
typedef struct bl_failure {
    bool happened;
    char *message; /* NULL if memory ran out */
} bl_failure;

static inline void bl_failure_clear(bl_failure *failure)
{
    free(failure->message);
    *failure = (bl_failure){0};
}

static inline void bl_failure_keep(bl_failure *failure, const bl_error *error)
{
    bl_failure_clear(failure);
    *failure = (bl_failure){true, bl_error_is_memory(error) ? NULL : strdup(error->message)};
}

/* True if there was no failure. Otherwise it fails with the one that was kept. */
static inline bool bl_failure_check(const bl_failure *failure, bl_error *error)
{
    return !failure->happened ||
           (failure->message ? bl_fail(error, "%s", failure->message) : bl_fail_memory(error));
}

#endif
