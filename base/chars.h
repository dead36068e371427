/* Text that grows, and text that is stripped in place. */
#ifndef BL_BASE_CHARS_H
#define BL_BASE_CHARS_H

#include <string.h>

#include "base/memory.h"

/* All zeros is empty. The owner frees `items`, and may shorten the text by lowering `count`. */
typedef BL_VEC(char) bl_chars;

/* Both leave a NUL after the text, which `count` leaves out. A failure changes nothing. */
bool bl_chars_add_part(bl_chars *chars, const char *text, size_t length, bl_error *error);

static inline bool bl_chars_add(bl_chars *chars, const char *text, bl_error *error)
{
    return bl_chars_add_part(chars, text, strlen(text), error);
}

/* The text as of the last addition, which lasts until the next; "" if `count` is 0. */
static inline const char *bl_chars_text(const bl_chars *chars)
{
    return chars->count ? chars->items : "";
}

/* Cuts any of `marks` off both ends, and returns where the rest begins. */
char *bl_strip(char *text, const char *marks);

#endif
