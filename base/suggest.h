/* "Did you mean ...?" for unknown names. */
#ifndef BL_BASE_SUGGEST_H
#define BL_BASE_SUGGEST_H

#include <stddef.h>

#include "base/error.h"

/* Start with {.unknown = text}, offer each valid name, and then call bl_fail_unknown. It allocates
 * nothing, and borrows the names until then. */
typedef struct bl_suggestion {
    const char *unknown;
    const char *nearest;
    size_t distance;
    char offered[320]; /* the names so far, as a list */
    bool too_many;
} bl_suggestion;

void bl_suggestion_offer(bl_suggestion *suggestion, const char *valid);

/* Whether the unknown name is likely the nearest one, mistyped. */
bool bl_suggestion_is_close(const bl_suggestion *suggestion);

/* Writes "unknown KIND 'x'; did you mean 'y'?", and lists the valid names if they are few. */
void bl_suggestion_explain(const bl_suggestion *suggestion, const char *kind, bl_error *error);

#define bl_fail_unknown(suggestion, kind, error)                                                   \
    (bl_suggestion_explain(suggestion, kind, error), false)

#endif
