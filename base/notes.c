#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define EXAMPLES_MAX 4

bool bl_note(bl_notes *notes, bl_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return bl_fail_memory(error);
    bool known = false;
    for (size_t i = 0; i < notes->count && !known; i++)
        known = strcmp(notes->items[i], text) == 0;
    if (!known && bl_vec_push(notes, text, error))
        return true;
    free(text);
    return known;
}

bool bl_notes_add_all(bl_notes *notes, const bl_notes *more, bl_error *error)
{
    for (size_t i = 0; i < more->count; i++)
        if (!bl_note(notes, error, "%s", more->items[i]))
            return false;
    return true;
}

void bl_notes_free(bl_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i]);
    free(notes->items);
    *notes = (bl_notes){0};
}

void bl_examples_add(bl_examples *examples, const char *name)
{
    size_t length = strlen(examples->text);
    if (examples->count <= EXAMPLES_MAX)
        snprintf(examples->text + length, sizeof examples->text - length, "%s%.40s",
                 examples->count ? ", " : "", examples->count < EXAMPLES_MAX ? name : "...");
    examples->count++;
}
