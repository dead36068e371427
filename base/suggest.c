#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum {
    COMPARED_LENGTH = 48
};

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_LENGTH), b_length = strnlen(b, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            size_t inserted = BL_MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = BL_MIN(replaced, inserted);
        }
    }
    return row[b_length];
}

void bl_suggestion_offer(bl_suggestion *suggestion, const char *valid)
{
    size_t distance = edit_distance(suggestion->unknown, valid);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = valid;
        suggestion->distance = distance;
    }
    size_t used = strlen(suggestion->offered), room = sizeof suggestion->offered - used;
    if ((size_t)snprintf(suggestion->offered + used, room, "%s%s", used ? ", " : "", valid) >= room)
        suggestion->too_many = true;
}

bool bl_suggestion_is_close(const bl_suggestion *suggestion)
{
    return suggestion->nearest && suggestion->distance <= 1 + strlen(suggestion->unknown) / 3;
}

void bl_suggestion_explain(const bl_suggestion *suggestion, const char *kind, bl_error *error)
{
    bl_error_set(error, "unknown %s '%.80s'", kind, suggestion->unknown);
    if (!suggestion->nearest) {
        bl_error_append(error, "; there are none to choose from");
        return;
    }
    if (bl_suggestion_is_close(suggestion))
        bl_error_append(error, "; did you mean '%s'?", suggestion->nearest);
    else if (suggestion->too_many)
        bl_error_append(error, "; the nearest is '%s'", suggestion->nearest);
    if (!suggestion->too_many)
        bl_error_append(error, " (choose from: %s)", suggestion->offered);
}
