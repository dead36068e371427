#include "base/utf8.h"

#include <glib.h>
#include <string.h>

size_t bl_utf8_length(const char *text)
{
    gunichar character = g_utf8_get_char_validated(text, -1);
    return g_unichar_validate(character) ? (size_t)g_unichar_to_utf8(character, NULL) : 0;
}

size_t bl_utf8_start(const char *text, size_t at)
{
    /* A character's later bytes begin with the bits 10. */
    while (at > 0 && ((unsigned char)text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

void bl_utf8_mend(char *text)
{
    for (const char *fault; !g_utf8_validate(text, -1, &fault);) {
        text += fault - text;
        *text = '?';
    }
}

size_t bl_utf8_count_within(const char *text, size_t bytes)
{
    size_t count = 0;
    for (size_t at = 0; at < bytes; count++) {
        size_t length = bl_utf8_length(text + at);
        at += length ? length : 1;
    }
    return count;
}

size_t bl_utf8_count(const char *text)
{
    return bl_utf8_count_within(text, strlen(text));
}
