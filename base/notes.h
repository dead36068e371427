/* Warnings for the user, collected because the library never prints. All zeros is empty. */
#ifndef BL_BASE_NOTES_H
#define BL_BASE_NOTES_H

#include "base/memory.h"

typedef struct bl_notes {
    char **items;
    size_t count, capacity;
    bool go_unread; /* so a survey of the jobs that can only end in a note may be left out */
} bl_notes;

/* Adds a sentence, unless the same one is there. The notes own their texts. This and the next fail
 * only if memory runs out. */
bool bl_note(bl_notes *notes, bl_error *error, const char *format, ...) BL_PRINTF(3, 4);

bool bl_notes_add_all(bl_notes *notes, const bl_notes *more, bl_error *error);
void bl_notes_free(bl_notes *notes);

/* Things of which a note names the first few. All zeros is none. */
typedef struct bl_examples {
    size_t count;
    char text[200]; /* a, b, c, d, ... */
} bl_examples;

void bl_examples_add(bl_examples *examples, const char *name);

#endif
